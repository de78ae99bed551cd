"""Users' files, in and out."""

from lazy_loader import attach_stub

# On first use: every command imports this, and a job that needs `cell_text` needs no reader.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)

"""Loading a model, and what it answers: scores, verdicts, reasons, vectors and skeletons."""

from skelsim.model.loading import load
from skelsim.model.model import Model

__all__ = ["Model", "load"]

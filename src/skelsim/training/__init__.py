"""What users train and fine-tune with, and the export to a model folder."""

from skelsim.errors import require_extra

require_extra("train", "torch", "onnx", "gensim", "nltk", "matplotlib", "pooch")

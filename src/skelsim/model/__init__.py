"""Loading a model, and what it answers: scores, verdicts, reasons, vectors and skeletons."""

from skelsim.model.loading import ModelLike, as_model, load
from skelsim.model.model import Model

__all__ = ["Model", "ModelLike", "as_model", "load"]

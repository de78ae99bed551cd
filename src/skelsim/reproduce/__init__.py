"""The paper's tables and figures, and which of its claims they bear out."""

from skelsim.reproduce.plan import EXPERIMENTS, Plan
from skelsim.reproduce.report import reproduce

__all__ = ["EXPERIMENTS", "Plan", "reproduce"]

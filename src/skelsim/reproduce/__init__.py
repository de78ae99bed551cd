"""The paper's tables and figures, and which of its claims they bear out."""

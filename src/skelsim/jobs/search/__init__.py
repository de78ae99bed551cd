"""An index of texts, and searching it."""

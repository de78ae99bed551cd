"""Training and export: the only layer that imports torch."""

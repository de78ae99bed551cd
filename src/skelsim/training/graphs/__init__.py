"""ONNX graphs that name their weights and hold none."""

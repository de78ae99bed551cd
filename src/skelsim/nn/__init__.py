"""The networks in torch, one module for each part of the paper.

Every batch is padded on the right, and `lengths` says where each row ends. The export traces these
same modules into ONNX, so they use no Python control flow that depends on a tensor.
"""

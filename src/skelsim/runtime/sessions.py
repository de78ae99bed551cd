"""ONNX Runtime, set up in one way for every graph."""

import os
from pathlib import Path

import numpy as np

from skelsim.runtime.folder import Arrays
from skelsim.runtime.turns import out_of_turn


class Graph:
    """An ONNX graph that takes the arrays it needs from a dict, and answers with a dict."""

    def __init__(
        self, graph: bytes | Path, weights: Arrays | None = None, threads: int = 1
    ) -> None:
        # Without this, importing ONNX Runtime sends telemetry over the network.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Shapes change from batch to batch, so a memory plan for each would only pile up.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if weights:
            arrays = [
                w.astype(np.float32) if w.dtype == np.float16 else w for w in weights.values()
            ]
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays]
            options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.shapes = {node.name: node.shape for node in self._session.get_outputs()}

    def __call__(self, arrays: Arrays) -> Arrays:
        inputs = {name: arrays[name] for name in self._inputs}
        with out_of_turn():
            outputs = self._session.run([*self.shapes], inputs)
        return dict(zip(self.shapes, outputs, strict=True))

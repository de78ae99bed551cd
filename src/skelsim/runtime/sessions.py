"""ONNX Runtime, set up in one way for every graph, and the threads that share it."""

import os
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from skelsim.runtime.folder import Arrays

_turn: ContextVar["Lock | None"] = ContextVar("turn", default=None)


def in_turns(work: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """`work`, which one thread at a time does, but for the graphs that it runs.

    NumPy gives the interpreter away at each small step. Threads that compete for it then spend
    their time waking each other, so here a thread keeps its turn until it starts a graph.
    """
    turn = Lock()

    def work_in_turn(given: Any) -> Any:
        _turn.set(turn)
        with turn:
            return work(given)

    return lambda given: copy_context().run(work_in_turn, given)


def out_of_turn(work: Callable[..., Any], *arguments: Any) -> Any:
    """Do the work, and let another thread go on meanwhile if this one has a turn."""
    if not (turn := _turn.get()):
        return work(*arguments)
    turn.release()
    try:
        return work(*arguments)
    finally:
        turn.acquire()


class Graph:
    """An ONNX graph that takes the arrays it needs from a dict, and answers with a dict.

    rows: for a comparer, how many it will always get, if that is known. It is planned for them.
    """

    def __init__(
        self, graph: bytes | Path, weights: Arrays | None = None, threads: int = 1, rows: int = 0
    ) -> None:
        # Without this, importing ONNX Runtime sends telemetry over the network.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # With any number of rows, a memory plan for each shape would only pile up.
        options.enable_mem_pattern = bool(rows)
        if rows:
            options.add_free_dimension_override_by_name("states_rows", rows)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        weights = weights or {}
        arrays = [w.astype(np.float32) if w.dtype == np.float16 else w for w in weights.values()]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays]
        options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.shapes = {node.name: node.shape for node in self._session.get_outputs()}

    def __call__(self, arrays: Arrays) -> Arrays:
        inputs = {name: arrays[name] for name in self._inputs}
        outputs = out_of_turn(self._session.run, [*self.shapes], inputs)
        return dict(zip(self.shapes, outputs, strict=True))

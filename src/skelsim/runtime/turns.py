"""Threads that take turns in Python, and run their graphs side by side.

NumPy gives the interpreter away at each small step. Threads that compete for it then spend their
time waking each other, so here a thread keeps its turn until it starts a graph.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Given = TypeVar("Given")
Result = TypeVar("Result")


class _Thread(threading.local):
    turn: "threading.Lock | None" = None


_this_thread = _Thread()


def in_turns(work: Callable[[Given], Result]) -> Callable[[Given], Result]:
    """`work`, which one thread at a time does, but for the parts that are `out_of_turn`."""
    turn = threading.Lock()

    def work_in_turn(given: Given) -> Result:
        with turn:
            _this_thread.turn = turn
            try:
                return work(given)
            finally:
                _this_thread.turn = None

    return work_in_turn


@contextmanager
def out_of_turn() -> Iterator[None]:
    """Let another thread go on meanwhile, if this one has a turn."""
    turn = _this_thread.turn
    if turn:
        turn.release()
    try:
        yield
    finally:
        if turn:
            turn.acquire()

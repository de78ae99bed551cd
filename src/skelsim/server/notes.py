"""Handing the library's warnings to the request that caused them, in place of the log."""

import threading
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

from skelsim.errors import SkelsimWarning

Result = TypeVar("Result")

_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)
_installing = threading.Lock()
_ALWAYS = ("always", None, SkelsimWarning, None, 0)


class _ShowWarning:
    """Takes the warnings given inside `noted`, and passes on all others."""

    def __init__(self, others: Callable[..., None]) -> None:
        self._others = others

    def __call__(self, message: Warning | str, *details: Any) -> None:
        notes = _notes.get()
        if notes is None or not isinstance(message, SkelsimWarning):
            self._others(message, *details)
        elif str(message) not in notes:
            notes.append(str(message))


def noted(call: Callable[..., Result], *arguments: Any) -> tuple[Result, list[str]]:
    """What the call returns, and the warnings that it gave."""
    # Not left to the lifespan, which never starts in an application that is mounted in another.
    # Nor is it undone: `catch_warnings` is not safe among threads.
    with _installing:
        if not isinstance(warnings.showwarning, _ShowWarning):
            warnings.showwarning = _ShowWarning(warnings.showwarning)  # type: ignore[assignment]
        if _ALWAYS not in warnings.filters[:1]:
            warnings.simplefilter("always", SkelsimWarning)
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        return call(*arguments), notes
    finally:
        _notes.reset(token)

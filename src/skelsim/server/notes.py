"""Handing the library's warnings to the request that caused them, in place of the log."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from skelsim.errors import SkelsimWarning

Result = TypeVar("Result")

_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    """Makes `noted` work. Once for the process: `catch_warnings` is not safe among threads."""
    show = warnings.showwarning

    def note(message: Warning | str, *details: Any) -> None:
        notes = _notes.get()
        if notes is None or not isinstance(message, SkelsimWarning):
            show(message, *details)
        elif str(message) not in notes:
            notes.append(str(message))

    with warnings.catch_warnings():
        warnings.simplefilter("always", SkelsimWarning)
        warnings.showwarning = note  # type: ignore[assignment]
        yield


def noted(call: Callable[..., Result], *arguments: Any) -> tuple[Result, list[str]]:
    """What the call returns, and the warnings that it gave."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        return call(*arguments), notes
    finally:
        _notes.reset(token)

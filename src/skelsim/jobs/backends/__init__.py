"""Where a job's work runs."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

from skelsim.model import Model

Work = Callable[[Model, Any], Any]


class Backend(Protocol):
    def map(self, work: Work, model: Model, tasks: Iterable[Any]) -> Iterator[Any]:
        """`work(model, task)` for each task, in order. `work` must be safe to repeat."""


class LocalBackend:
    """This process, with the model's own threads."""

    def map(self, work: Work, model: Model, tasks: Iterable[Any]) -> Iterator[Any]:
        return (work(model, task) for task in tasks)

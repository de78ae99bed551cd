"""How a job runs its model: in batches, here or on workers, with progress."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, ClassVar

import numpy as np

from skelsim.errors import InputError
from skelsim.jobs.cluster import on_ray
from skelsim.jobs.workers import Work, on_workers
from skelsim.model import Model
from skelsim.model.batching import JOB_ITEMS, batches
from skelsim.results import Comparison

# Fewer would waste the network's batches; more would leave the progress standing.
_SHARED_ITEMS = 64, 512


@dataclass(frozen=True)
class Run:
    """Where a job runs, and who hears how far it is.

    Attributes:
        ray: A Ray cluster's address, "auto" or "local". By default, this process does the work.
        progress: Called with the stage's name, the rows done and the rows in all.
        processes: Whether a large job has a worker process for each of the model's threads, as
            the commands do. Threads alone keep about two cores busy. As with `multiprocessing`,
            the script then needs `if __name__ == "__main__":`.
    """

    ray: str | None = None
    progress: Callable[[str, int, int], None] | None = None
    processes: bool = False
    _idle: dict[Model, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    _most_pairs: ClassVar[int] = JOB_ITEMS

    def report(self, stage: str, done: int, total: int) -> None:
        if self.progress:
            self.progress(stage, done, total)

    def map(self, work: Work, model: Model, tasks: Iterable[Any]) -> Iterator[Any]:
        """`work(model, task)` for each task, in order. `work` must be safe to repeat."""
        if self.ray is None:
            return self._on_this_machine(work, model, tasks)
        return on_ray(self.ray, work, model, tasks)

    def shared(self, work: Work, model: Model, items: Sequence[Any]) -> Iterator[Any]:
        """Each item's result from `work(model, batch)`, on this machine: too little for Ray."""
        share = len(items) // (2 * model.threads) + 1 if self.processes else len(items)
        most = min(max(share, _SHARED_ITEMS[0]), _SHARED_ITEMS[1], self._most_pairs)
        return chain.from_iterable(self._on_this_machine(work, model, batches(items, most)))

    def _on_this_machine(self, work: Work, model: Model, tasks: Iterable[Any]) -> Iterator[Any]:
        if self.processes and model.threads > 1:
            return on_workers(self._idle.setdefault(model, []), work, model, tasks)
        return (work(model, task) for task in tasks)


HERE = Run()


def encoded(texts: Sequence[str], model: Model, run: Run) -> np.ndarray:
    """(texts, dimensions) unit vectors; zeros for an empty text."""
    return np.vstack([model.encode([]), *encoded_parts(texts, model, run)])


def encoded_parts(texts: Sequence[str], model: Model, run: Run) -> Iterator[np.ndarray]:
    """`encoded`, batch by batch."""
    done = 0
    for part in run.map(_encode, model, batches(texts)) if texts else ():
        yield part
        done += len(part)
        run.report("encoding", done, len(texts))


def _encode(model: Model, texts: list[str]) -> np.ndarray:
    filled = model.encode([text for text in texts if text])
    vectors = np.zeros((len(texts), filled.shape[1]), np.float32)
    vectors[[bool(text) for text in texts]] = filled
    return vectors


def compared(pairs: Iterable[tuple[str, str]], model: Model) -> Iterator[Comparison]:
    """Each pair's comparison, in batches."""
    for batch in batches(pairs):
        yield from model.compare_many(*zip(*batch, strict=True))


def require_verdict(model: Model, job: str, threshold: float | None) -> None:
    """Refuse a model that gives no `same`, and a threshold that `same` can't be held to."""
    if not model.has_verdict:
        raise InputError(
            f"{job} needs a verdict, and the model {model.name} gives only a score. "
            "Use base or large."
        )
    check_share(threshold, "a threshold on `same`")


def check_share(share: float | None, name: str) -> None:
    if share is not None and not 0 < share <= 1:
        raise InputError(f"{name} must be above 0 and at most 1, not {share}.")

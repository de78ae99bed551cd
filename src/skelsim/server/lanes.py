"""Sharing the model: threads by size of work, where small requests join and large ones take turns.

Nothing waits behind something much larger, and work that is cancelled is never begun.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import copy_context
from itertools import chain, islice
from typing import Any, NamedTuple

from skelsim.errors import hushed, warn
from skelsim.model.batching import chunks

# A larger batch gains no speed, and makes its first request wait for its last.
_BATCH_ITEMS, _BATCH_CHARACTERS = 256, 24_000
# What a large request gets in one turn, and so the most that is wasted if its client leaves.
_TURN_ITEMS, _TURN_CHARACTERS = 64, 12_000
_BUSY_FROM = 8
_GATHER_ROUNDS, _GATHER_SECONDS = 10, 0.002
# A short request needs the interpreter's lock dozens of times. By default it waits 5 ms for each.
_SWITCH_SECONDS = 0.00005
_BACKGROUND_NICENESS = 10

# A turn's results or its error, and its warnings.
_Outcome = tuple[list[Any] | Exception, list[str]]


class _Turn(NamedTuple):
    work: Callable[..., Any]
    columns: list[list[str]]


class Lane:
    """Threads that take work in turn. Its warnings go to the request that it is for.

    background: whether its work hands over the interpreter, and a core, when another thread asks.
    observe: is told how many requests each batch held.
    """

    def __init__(self, threads: int, background: bool, observe: Callable[[int], None]) -> None:
        self._threads = ThreadPoolExecutor(threads, initializer=_give_way if background else None)
        self._background, self._observe = background, observe
        self._waiting: dict[asyncio.Future[_Outcome], _Turn] = {}
        self._draining: asyncio.Task[None] | None = None

    def run(self, work: Callable[..., Any], *arguments: Any) -> asyncio.Future[Any]:
        if self._background:
            work = _quick_switching()(work)
        return asyncio.wrap_future(self._threads.submit(copy_context().run, work, *arguments))

    async def batched(self, work: Callable[..., Any], *columns: list[str]) -> list[Any]:
        """The results of `work`, which gives one for each row of lists that are of one length.

        Requests for the same work that arrive while the thread is busy share its next call.
        """
        results = []
        for rows in chunks(*columns, most=_TURN_ITEMS, enough=_TURN_CHARACTERS):
            outcome = asyncio.get_running_loop().create_future()
            self._waiting[outcome] = _Turn(work, [texts[rows] for texts in columns])
            if self._draining is None or self._draining.done():
                self._draining = asyncio.create_task(self._drain())
            try:
                found, warnings = await outcome
            finally:
                self._waiting.pop(outcome, None)
            if isinstance(found, Exception):
                raise found
            results += found
            for warning in warnings:
                warn(warning)
        return results

    async def _drain(self) -> None:
        while self._waiting:
            batch = self._next_batch()
            self._observe(len(batch))
            found = await self.run(_outcomes, [self._waiting.pop(each) for each in batch])
            for waiter, outcome in zip(batch, found, strict=True):
                if not waiter.cancelled():
                    waiter.set_result(outcome)
            # Under load, the clients just answered are about to ask again. One large call is
            # quicker than two small ones that share the interpreter with the event loop.
            for _ in range(_GATHER_ROUNDS if len(batch) >= _BUSY_FROM else 0):
                before = len(self._waiting)
                await asyncio.sleep(_GATHER_SECONDS)
                if len(self._waiting) == before or len(self._waiting) >= _BATCH_ITEMS:
                    break

    def _next_batch(self) -> list[asyncio.Future[_Outcome]]:
        first, *_ = self._waiting.values()
        batch: list[asyncio.Future[_Outcome]] = []
        items = characters = 0
        for waiter, (work, columns) in self._waiting.items():
            if work == first.work:
                items += len(columns[0])
                characters += sum(map(len, chain(*columns)))
                if batch and (items > _BATCH_ITEMS or characters > _BATCH_CHARACTERS):
                    break
                batch.append(waiter)
        return batch


def _outcomes(batch: list[_Turn]) -> list[_Outcome]:
    """A batch that fails or warns is run again one by one, to find whose fault it is."""
    sides = zip(*(turn.columns for turn in batch), strict=True)
    try:
        with hushed() as warnings:
            results = iter(batch[0].work(*(list(chain(*side)) for side in sides)))
        if len(batch) == 1 or not warnings:
            return [(list(islice(results, len(turn.columns[0]))), warnings) for turn in batch]
    except Exception as error:
        if len(batch) == 1:
            return [(error, [])]
    return [_outcomes([turn])[0] for turn in batch]


def _give_way() -> None:
    # Only on Linux is niceness a thread's own. The model's threads inherit it.
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_BACKGROUND_NICENESS)


_counting = threading.Lock()
# For each piece of background work under way, the interval that it found.
_intervals: list[float] = []


@contextmanager
def _quick_switching() -> Iterator[None]:
    """Only meanwhile: with no long work, frequent switches would just cost throughput."""
    with _counting:
        _intervals.append(sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        with _counting:
            sys.setswitchinterval(_intervals.pop())

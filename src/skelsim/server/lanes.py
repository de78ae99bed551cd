"""Threads by size of work, so that nothing waits behind something much larger."""

import asyncio
import os
import sys
import threading
from bisect import bisect_left
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from skelsim.server.notes import Result

# The most characters in a request of each lane but the last.
_LANE_CHARACTERS = (1000, 8000)
# A short request needs the interpreter's lock dozens of times. By default it waits 5 ms for each.
_SWITCH_SECONDS = 0.00005
_BACKGROUND_NICENESS = 10


class Lane:
    """Threads that take work in turn. Work that is cancelled before its turn is never begun.

    background: whether its work hands over the interpreter, and a core, when another thread asks.
    """

    def __init__(self, threads: int = 1, *, background: bool) -> None:
        self._threads = ThreadPoolExecutor(threads, initializer=_give_way if background else None)
        self._background = background

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        if self._background:
            work = _quick_switching()(work)
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)


def lanes_by_size() -> list[Lane]:
    return [Lane(background=number > 0) for number in range(len(_LANE_CHARACTERS) + 1)]


def lane_number(characters: int) -> int:
    """Which of `lanes_by_size` takes a request of this size."""
    return bisect_left(_LANE_CHARACTERS, characters)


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

"""Answering concurrent requests with one call to the model, off the event loop."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from skelsim.server.notes import noted

# More items than this gain no speed, and make the first request wait for the last.
_BATCH_ITEMS = 256
_BUSY_FROM = 8
_GATHER_SECONDS = 0.002
_GATHER_ROUNDS = 10

Answer = tuple[Sequence[Any], list[str]]


class _Request(NamedTuple):
    columns: tuple[list[str], ...]
    answer: asyncio.Future[Answer]


class Batcher:
    """Calls `run` on a thread of its own. Whatever arrives meanwhile makes the next batch.

    run: takes lists of one length, and gives one result for each position.
    recheck: a cheap call on texts that gives the warnings that `run` would.
    observe: is told how many requests each batch held.
    """

    def __init__(
        self,
        run: Callable[..., Any],
        recheck: Callable[[list[str]], object],
        observe: Callable[[int], None],
    ) -> None:
        self._run, self._recheck, self._observe = run, recheck, observe
        self._thread = ThreadPoolExecutor(1)
        self._waiting: deque[_Request] = deque()
        self._draining: asyncio.Task[None] | None = None

    async def __call__(self, *columns: list[str]) -> Answer:
        """This request's results, and its own warnings."""
        request = _Request(columns, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await request.answer

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            batch = [self._waiting.popleft()]
            room = _BATCH_ITEMS - len(batch[0].columns[0])
            while self._waiting and (room := room - len(self._waiting[0].columns[0])) >= 0:
                batch.append(self._waiting.popleft())
            self._observe(len(batch))
            answers = await loop.run_in_executor(self._thread, self._answers, batch)
            for request, answer in zip(batch, answers, strict=True):
                if request.answer.cancelled():
                    continue
                if isinstance(answer, Exception):
                    request.answer.set_exception(answer)
                else:
                    request.answer.set_result(answer)
            if len(batch) >= _BUSY_FROM:
                await self._gather()

    async def _gather(self) -> None:
        """Wait while requests keep coming.

        Under load, the clients just answered are about to ask again. One large call is quicker
        than two small ones that share the interpreter with the event loop.
        """
        for _ in range(_GATHER_ROUNDS):
            before = len(self._waiting)
            await asyncio.sleep(_GATHER_SECONDS)
            if len(self._waiting) == before or len(self._waiting) >= _BATCH_ITEMS:
                return

    def _answers(self, batch: list[_Request]) -> list[Answer | Exception]:
        sides = zip(*(request.columns for request in batch), strict=True)
        try:
            results, notes = noted(self._run, *map(_joined, sides))
            if len(batch) == 1:
                return [(results, notes)]
            answers: list[Answer | Exception] = []
            end = 0
            for request in batch:
                start, end = end, end + len(request.columns[0])
                own = noted(self._recheck, _joined(request.columns))[1] if notes else []
                answers.append((results[start:end], own))
            return answers
        except Exception as error:
            # One request's fault must not fail its neighbours.
            return [error] if len(batch) == 1 else [self._answers([one])[0] for one in batch]


def _joined(lists: Sequence[list[str]]) -> list[str]:
    return [text for texts in lists for text in texts]

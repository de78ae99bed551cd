"""Long jobs: they stop when their client leaves, and tell it how far they are if it asks."""

import asyncio
import copy
from collections.abc import AsyncIterator, Callable
from typing import Any

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from skelsim.jobs.run import Run, batches
from skelsim.model import Model
from skelsim.model.texts import Texts, checked_pairs
from skelsim.results import Comparison
from skelsim.server.notes import noted
from skelsim.server.replies import as_refusal, error_content, reply, route_path
from skelsim.server.service import service_of

LINES = "application/x-ndjson"
_REPORT_SECONDS = 0.25
# The most pairs that are judged for a client that has left.
_TURN_PAIRS = 256

Job = Callable[[Model, Run], dict[str, Any]]


class _Progress:
    """What the job's thread and the event loop tell each other."""

    def __init__(self) -> None:
        self.latest: dict[str, Any] = {"stage": "waiting", "done": 0, "total": 0}
        self.wanted = True

    def __call__(self, stage: str, done: int, total: int) -> None:
        self.stop_if_unwanted()
        self.latest = {"stage": stage, "done": done, "total": total}

    def stop_if_unwanted(self) -> None:
        if not self.wanted:
            raise ClientDisconnect


def _stoppable(model: Model, progress: _Progress) -> Model:
    """The model, for one job. A job may judge thousands of pairs between two reports."""

    def compare_many(texts_a: Texts, texts_b: Texts, **options: Any) -> list[Comparison]:
        results = []
        for batch in batches(zip(*checked_pairs(texts_a, texts_b), strict=True), _TURN_PAIRS):
            progress.stop_if_unwanted()
            results += model.compare_many(*zip(*batch, strict=True), **options)
        return results

    own = copy.copy(model)
    own.compare_many = compare_many  # type: ignore[method-assign]
    return own


async def job_reply(request: Request, job: Job, characters: int | None = None) -> Response:
    """The job's answer, with its warnings. `characters` is its size, if that is known.

    With `Accept: application/x-ndjson`, lines of `progress` come first, and the last line is the
    answer or the error.
    """
    service, progress = service_of(request), _Progress()

    def work() -> Response:
        progress("starting", 0, 0)
        found, notes = noted(job, _stoppable(service.model, progress), Run(progress=progress))
        return reply(found | {"warnings": notes})

    async def finished() -> Response:
        try:
            return await service.job_lane(characters).run(work)
        finally:
            progress.wanted = False

    async def lines() -> AsyncIterator[bytes]:
        try:
            while not (await asyncio.wait([task], timeout=_REPORT_SECONDS))[0]:
                yield _line(reply({"progress": progress.latest}))
            yield _line(task.result())
        except Exception as error:
            yield _line(reply(error_content(route_path(request.scope), as_refusal(error))))

    if LINES not in request.headers.get("Accept", ""):
        return await finished()
    task = asyncio.create_task(finished())
    # The header keeps nginx from holding the lines back.
    return _Lines(task, lines(), headers={"X-Accel-Buffering": "no"}, media_type=LINES)


class _Lines(StreamingResponse):
    """Cancels its task however it ends; a generator that is left waiting is not told."""

    def __init__(self, task: asyncio.Task[Response], *content: Any, **options: Any) -> None:
        super().__init__(*content, **options)
        self._task = task

    async def __call__(self, *connection: Any) -> None:
        try:
            await super().__call__(*connection)
        finally:
            self._task.cancel()


def _line(response: Response) -> bytes:
    return bytes(response.body) + b"\n"

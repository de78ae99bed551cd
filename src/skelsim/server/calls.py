"""A request as its route gets it. A route that is a plain function is a job, run in a thread."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence, Sized
from functools import wraps
from inspect import iscoroutinefunction
from itertools import chain
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from skelsim.errors import InputError, hushed, warn
from skelsim.jobs.pieces import Pieces
from skelsim.jobs.run import Run
from skelsim.model.texts import checked_texts
from skelsim.server.replies import STATUSES, Error, Refusal, refused, reply
from skelsim.server.service import LANE_CHARACTERS, Service

_LINES = "application/x-ndjson"
_REPORT_SECONDS = 0.25


class _ServedRun(Run):
    _most_pairs = 256  # No more are judged for a client that has left.


class Call(Request):
    """`warnings` gathers those of all the work that is done for the request, in any thread.

    A job also gets its body as `content`, and a `run` that stops it if its client leaves.
    """

    content: bytes
    run: Run

    def __init__(self, request: Request, warnings: list[str]) -> None:
        super().__init__(request.scope, request.receive)
        self.service: Service = request.app.state.service
        self.model, self.limits, self.warnings = self.service.model, self.service.limits, warnings

    async def batched(self, work: Callable[..., Any], *columns: list[str]) -> list[Any]:
        return await self.service.lane(sum(map(len, chain(*columns)))).batched(work, *columns)

    def reply(self, **fields: Any) -> Response:
        """The fields as JSON, with the request's warnings after any of their own."""
        return reply(fields | {"warnings": [*fields.get("warnings", ()), *self.warnings]})

    def check_count(self, name: str, texts: Sized) -> None:
        if len(texts) > self.limits.texts:
            said = f"{name} has {len(texts):,} texts; the limit is {self.limits.texts:,}."
            raise Refusal(413, said, name)

    def check(self, name: str, texts: Any, take: Callable[[Any, str], Any] = checked_texts) -> Any:
        """Refuse texts that the model would, or that `take` does, under their field's name."""
        if isinstance(texts, list):
            self.check_count(name, texts)
        try:
            return take(texts, name)
        except InputError as error:
            raise Refusal(400, str(error), name) from None

    def pieces(self, name: str, texts: Sequence[object]) -> Pieces:
        """For others' protocols, where no blank or long text may fail its batch."""
        pieces = self.check(name, texts, Pieces)
        if blank := pieces.blank:
            others = f", and so are {len(blank) - 1:,} more" if len(blank) > 1 else ""
            warn(f"{name}[{blank[0]}] is blank{others}.")
        return pieces


def _as_job(route: Callable[..., Response]) -> Callable[..., Any]:
    """With `Accept: application/x-ndjson`, lines of `progress` come before the answer or the error.

    An export is a file, and can be no such line.
    """

    def answer(call: Call, arguments: dict[str, Any]) -> Response:
        try:
            call.run.report("starting", 0, 0)
            return route(call=call, **arguments)
        except Exception as error:
            return refused(call.scope, error)

    @wraps(route)
    async def start(call: Call, **arguments: Any) -> Response:
        path, watcher = call["skelsim.path"], call["skelsim.watcher"]
        progress = {"stage": "waiting", "done": 0, "total": 0}

        def report(stage: str, done: int, total: int) -> None:
            if watcher.done():
                raise ClientDisconnect
            progress.update(stage=stage, done=done, total=total)

        call.content, call.run = await call.body(), _ServedRun(progress=report)
        # A small job goes with the requests of its size. A small file may unpack to a large one.
        small = len(call.content) <= LANE_CHARACTERS[-1] and not path.startswith("/v1/files/")
        lane = call.service.lane(len(call.content)) if small else call.service.jobs
        answering = lane.run(answer, call, arguments)
        if _LINES not in call.headers.get("Accept", "") or path.endswith("/export"):
            return await answering
        # The header keeps nginx from holding the lines back.
        headers = {"X-Accel-Buffering": "no"}
        return StreamingResponse(_lines(progress, answering), 200, headers, _LINES)

    return start


async def _lines(progress: dict[str, Any], answering: asyncio.Future[Any]) -> AsyncIterator[bytes]:
    while not (await asyncio.wait([answering], timeout=_REPORT_SECONDS))[0]:
        yield bytes(reply({"progress": progress}).body) + b"\n"
    yield answering.result().body + b"\n"


class _Route(APIRoute):
    """Hands over a `Call`. A dependency would cost more than the rest of a route."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        is_job = not iscoroutinefunction(endpoint)
        super().__init__(path, _as_job(endpoint) if is_job else endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Any]:
        handle = super().get_route_handler()

        async def handle_call(request: Request) -> Response:
            with hushed() as warnings:
                return await handle(Call(request, warnings))

        return handle_call


def routes(tag: str, prefix: str = "", errors: type = Error) -> APIRouter:
    """A router whose routes take a `Call`. `errors` is the shape of their refusals in the spec."""
    # Naming 4XX keeps FastAPI from listing a 422.
    said = {status: text for status, (_, text) in STATUSES.items()} | {"4XX": "Another refusal."}
    refusals = {status: {"model": errors, "description": text} for status, text in said.items()}
    return APIRouter(prefix=prefix, tags=[tag], responses=refusals, route_class=_Route)

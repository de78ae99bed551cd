"""What every request passes first: the key, the queue's length and the body's size."""

import asyncio
import base64
import hmac
import logging
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from skelsim.server.limits import Limits
from skelsim.server.metrics import Metrics
from skelsim.server.replies import Refusal, refused

# A result on its way back to become a file has our columns and JSON's escapes on top.
_EXPORT_FACTOR = 4


@dataclass
class _Queue:
    room: int
    taken: int = 0


class Gate:
    """ASGI middleware. It also counts requests, and keeps users' text out of a fault's log."""

    def __init__(
        self, app: ASGIApp, limits: Limits, metrics: Metrics, key: str | None, public: set[str]
    ) -> None:
        self._app, self._limits, self._metrics, self._public = app, limits, metrics, public
        self._key = key.encode() if key else None
        self._texts, self._files = _Queue(limits.queue), _Queue(limits.file_queue)
        metrics.queued.labels("texts").set_function(lambda: self._texts.taken)
        metrics.queued.labels("files").set_function(lambda: self._files.taken)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0

        async def watched(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._admit(scope, receive, watched)
        except ClientDisconnect:
            return
        except Exception as error:
            refusal = error if isinstance(error, Refusal) else _logged(error)
            if not status:
                await refused(scope["path"], refusal)(scope, receive, watched)
        route = getattr(scope.get("route"), "path", "other")
        self._metrics.requests.labels(route, status).inc()
        self._metrics.seconds.labels(route).observe(time.perf_counter() - started)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, headers = scope["path"], dict(scope["headers"])
        if self._key and path not in self._public:
            _check_key(self._key, headers.get(b"authorization", b""), scope["method"] == "GET")
        if scope["method"] != "POST":
            await self._app(scope, receive, send)
            return
        queue, most = self._texts, self._limits.body
        if path.startswith("/v1/files/"):
            queue = self._files
            most = self._limits.upload * (_EXPORT_FACTOR if path.endswith("/export") else 1)
        _check_size(int(headers.get(b"content-length", 0)), most)
        if queue.taken >= queue.room:
            said = f"the server is busy with {queue.room} requests, its limit. Try again shortly."
            raise Refusal(429, said, headers={"Retry-After": "1"})
        queue.taken += 1
        try:
            unread = [{"type": "http.request", "body": await self._body(receive, most)}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await self._app(scope, replay, send)
        finally:
            queue.taken -= 1

    async def _body(self, receive: Receive, most: int) -> bytes:
        """Counted as it arrives, since a chunked body states no length."""
        body, seconds = bytearray(), self._limits.body_seconds
        try:
            async with asyncio.timeout(seconds):
                while (message := await receive())["type"] == "http.request":
                    body += message.get("body", b"")
                    _check_size(len(body), most)
                    if not message.get("more_body"):
                        return bytes(body)
        except TimeoutError:
            raise Refusal(408, f"the body did not arrive within {seconds:g} seconds.") from None
        raise ClientDisconnect


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise Refusal(413, f"the body is over the limit of {most:,} bytes.")


def _check_key(key: bytes, header: bytes, reading: bool) -> None:
    """A bearer token; for a GET, also the password that a browser asks for, as on /docs.

    A browser sends that password again unasked, even for another site, so no POST takes it.
    """
    scheme, _, token = header.partition(b" ")
    given = token.strip() if scheme.lower() == b"bearer" else b""
    if reading and scheme.lower() == b"basic":
        with suppress(ValueError):
            given = base64.b64decode(token).partition(b":")[2]
    if not hmac.compare_digest(given, key):
        said = "the API key is missing or wrong. Send it as Authorization: Bearer KEY."
        challenge = 'Basic realm="skelsim"' if reading else "Bearer"
        raise Refusal(401, said, headers={"WWW-Authenticate": challenge})


def _logged(error: Exception) -> Refusal:
    # The error's own message may quote a user's text.
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("skelsim.server").error("%s at\n%s", type(error).__name__, frames)
    return Refusal(500, "the server failed on this request; its log says where.")

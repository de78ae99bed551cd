"""What every request passes first: the key, the body's size and the queue's length."""

import asyncio
import base64
import hmac
import time
from contextlib import suppress
from dataclasses import dataclass

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from skelsim.server.bodies import Reception, check_size
from skelsim.server.limits import Limits
from skelsim.server.metrics import Metrics
from skelsim.server.replies import Refusal, as_refusal, refused, route_path

# A result on its way back to become a file has our columns and JSON's escapes on top.
_EXPORT_FACTOR = 4


@dataclass
class _Queue:
    room: int
    taken: int = 0

    def check(self) -> None:
        if self.taken >= self.room:
            said = f"the server is busy with {self.room} requests, its limit. Try again shortly."
            raise Refusal(429, said, headers={"Retry-After": "1"})


class Gate:
    """ASGI middleware. It also counts requests, and keeps users' text out of the log.

    public: the paths that can be read without the key.
    root: the path that a proxy serves it under, unless a host application tells its own.
    """

    def __init__(
        self,
        app: ASGIApp,
        limits: Limits,
        metrics: Metrics,
        key: str | None,
        public: set[str],
        root: str,
    ) -> None:
        self._app, self._limits, self._metrics, self._public = app, limits, metrics, public
        self._key, self._root = key.encode() if key else None, root
        self._texts, self._files = _Queue(limits.queue), _Queue(limits.file_queue)
        room = limits.queue * limits.body + limits.file_queue * limits.upload * _EXPORT_FACTOR
        self._reception = Reception(limits.body_seconds, room)
        metrics.queued.labels("texts").set_function(lambda: self._texts.taken)
        metrics.queued.labels("files").set_function(lambda: self._files.taken)
        metrics.queued.labels("arriving").set_function(lambda: len(self._reception))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0
        ours = {**scope, "root_path": scope.get("root_path") or self._root, "route": None}
        path = route_path(ours)
        # A proxy may or may not have taken the root path off; routing expects it on.
        ours["path"] = ours["root_path"] + path
        if path.startswith("/v1/files/"):
            # It names a user's file and columns, and a host application may keep an access log.
            scope["query_string"] = b""

        async def watched(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._admit(path, ours, receive, watched)
        except ClientDisconnect:
            return
        except Exception as error:
            refusal = as_refusal(error)
            if not status:
                await refused(path, refusal)(ours, receive, watched)
        route = getattr(ours["route"], "path", "other")
        self._metrics.requests.labels(route, status).inc()
        self._metrics.seconds.labels(route).observe(time.perf_counter() - started)

    async def _admit(self, path: str, scope: Scope, receive: Receive, send: Send) -> None:
        method, headers = scope["method"], dict(scope["headers"])
        if self._key and (method == "POST" or path not in self._public):
            # Asked for a password on /v1, a browser would put its own dialog over the page.
            browsing = method == "GET" and not path.startswith("/v1/")
            _check_key(self._key, headers.get(b"authorization", b""), browsing)
        if method != "POST":
            await self._app(scope, receive, send)
            return
        queue, most = self._texts, self._limits.body
        if path.startswith("/v1/files/"):
            queue = self._files
            most = self._limits.upload * (_EXPORT_FACTOR if path.endswith("/export") else 1)
        check_size(int(headers.get(b"content-length", 0)), most)
        body = await self._reception.body(receive, most)
        queue.check()
        queue.taken += 1
        try:
            await self._answer_while_wanted(scope, body, receive, send)
        finally:
            queue.taken -= 1

    async def _answer_while_wanted(
        self, scope: Scope, body: bytes, receive: Receive, send: Send
    ) -> None:
        """Run the route, and cancel it if its client leaves."""
        unread: asyncio.Queue[Message] = asyncio.Queue()
        unread.put_nowait({"type": "http.request", "body": body})

        async def watch() -> None:
            # After the body, the only message left is that the client has gone.
            await receive()
            departure.reschedule(0)

        async def answer(message: Message) -> None:
            if message["type"] == "http.response.body" and not message.get("more_body"):
                watcher.cancel()
            await send(message)

        try:
            async with asyncio.timeout(None) as departure:
                watcher = asyncio.create_task(watch())
                try:
                    await self._app(scope, unread.get, answer)
                finally:
                    watcher.cancel()
        except TimeoutError:
            if departure.expired():
                raise ClientDisconnect from None
            raise


def _check_key(key: bytes, header: bytes, browsing: bool) -> None:
    """A bearer token; when `browsing`, as on /docs, also the password that a browser asks for.

    A browser sends that password again unasked, even for another site, so no POST takes it.
    """
    scheme, _, token = header.partition(b" ")
    given = token.strip() if scheme.lower() == b"bearer" else b""
    if browsing and scheme.lower() == b"basic":
        with suppress(ValueError):
            given = base64.b64decode(token).partition(b":")[2]
    if not hmac.compare_digest(given, key):
        said = "the API key is missing or wrong. Send it as Authorization: Bearer KEY."
        challenge = 'Basic realm="skelsim"' if browsing else "Bearer"
        raise Refusal(401, said, headers={"WWW-Authenticate": challenge})

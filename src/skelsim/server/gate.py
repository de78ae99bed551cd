"""What every request passes first: who sent it, its body's size and time, and the queue."""

import asyncio
import base64
import hmac
import ipaddress
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from skelsim.errors import InputError
from skelsim.server.replies import Refusal, refused
from skelsim.server.service import Service

# A result on its way back to become a file, or two files in base64, is larger than an upload.
_EXPORT_FACTOR = 4
_HOST = re.compile(r"(?:[a-z][a-z\d+.-]*://)?(\[[\da-f:.]+\]|[\w.-]+?)\.?(?::\d+)?/?")


class Access:
    """Who is answered: whoever has the key; without one, no other site's page.

    public: the paths that can be read without the key.
    """

    def __init__(
        self, key: str | None, public: set[str], hosts: Sequence[str], origins: Sequence[str]
    ) -> None:
        if key is not None and not re.fullmatch("[!-~]+", key):
            raise InputError("the API key must be printable ASCII, without spaces, and not empty.")
        for host in hosts:
            if not _name(host):
                raise InputError(f'"{host}" is not the name of a host, such as tools.example.com.')
        self._key, self._public, self._hosts = key, public, set(map(_name, hosts))
        self.origins = list(map(_checked_origin, origins))

    def check(self, scope: Scope, path: str) -> None:
        """Refuse a request that may not have `path`."""
        method, headers = scope["method"], Headers(scope=scope)
        if self._key and (method == "POST" or path not in self._public):
            # Asked for a password on /v1, a browser would put its own dialog over the page.
            browsing = method == "GET" and not path.startswith("/v1/")
            _check_key(self._key, headers.get("authorization", ""), browsing)
        if not self._key and _is_local((scope.get("server") or [""])[0]):
            self._check_site(headers.get("host"), headers.get("origin"))

    def _check_site(self, host: str | None, origin: str | None) -> None:
        """Any page in the user's browser can reach loopback, even under its own site's name."""
        if host and not self._is_ours(host):
            said = "If that is your proxy's name, start the server with --allow-host NAME."
            raise Refusal(403, f'this server has no key, and is not "{host[:100]}". {said}')
        if origin and not (self._is_ours(origin) or {origin, "*"} & set(self.origins)):
            raise Refusal(
                403,
                f'this server has no key, and answers no page of "{origin[:100]}". Name a site of '
                "yours with --cors-origin ORIGIN, or your proxy with --allow-host NAME.",
            )

    def _is_ours(self, site: str) -> bool:
        return _name(site) in self._hosts or _is_local(_name(site))


def _name(site: str) -> str:
    """The host in a Host or an Origin header; "" if there is none."""
    found = _HOST.fullmatch(site.lower())
    return found[1].strip("[]") if found else ""


@lru_cache
def _is_local(name: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(name.removeprefix("::ffff:"))
        return address.is_loopback or address.is_unspecified
    return name.rpartition(".")[2] == "localhost"


def _checked_origin(origin: str) -> str:
    """The origin as a browser sends it. Spelt otherwise, it would silently never match."""
    spelt = origin.lower().removesuffix("/")
    if not re.fullmatch(r"\*|[a-z][a-z\d+.-]*://[^/?#*,\s]+", spelt):
        raise InputError(
            f'"{origin}" is not an origin. Give a scheme and a host, such as '
            'https://app.example.com, or "*" for all.'
        )
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", spelt)


def _check_key(key: str, header: str, browsing: bool) -> None:
    """A bearer token; when `browsing`, as on /docs, also the password that a browser asks for.

    A browser sends that password again unasked, even for another site, so no POST takes it.
    """
    scheme, _, token = header.partition(" ")
    given = token.strip().encode() if scheme.lower() == "bearer" else b""
    if browsing and scheme.lower() == "basic":
        with suppress(ValueError):
            given = base64.b64decode(token).partition(b":")[2]
    if not hmac.compare_digest(given, key.encode()):
        said = "the API key is missing or wrong. Send it as Authorization: Bearer KEY."
        challenge = 'Basic realm="skelsim"' if browsing else "Bearer"
        raise Refusal(401, said, headers={"WWW-Authenticate": challenge})


class Gate:
    """ASGI middleware. It also counts requests, and keeps users' text out of the log.

    root: the path that a proxy serves it under, unless a host application tells its own.
    """

    def __init__(self, app: ASGIApp, access: Access, service: Service, root: str) -> None:
        self._app, self._access, self._root = app, access, root
        self._service, limits = service, service.limits
        room = limits.queue * limits.body + limits.file_queue * limits.upload * _EXPORT_FACTOR
        self._reception = Reception(limits.body_seconds, room)
        self._texts: set[asyncio.Future[None]] = set()
        self._files: set[asyncio.Future[None]] = set()
        service.queued.labels("texts").set_function(self._texts.__len__)
        service.queued.labels("files").set_function(self._files.__len__)
        service.queued.labels("arriving").set_function(self._reception.arriving.__len__)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0
        root, path = scope.get("root_path") or self._root, scope["path"]
        # A proxy may or may not have taken the root path off; routing expects it on.
        path = path[len(root) :] if f"{path}/".startswith(f"{root}/") else path
        ours = {**scope, "root_path": root, "path": root + path, "route": None}
        ours["skelsim.path"] = path
        if path.startswith("/v1/files/"):
            # It names a user's file and columns, and a host application may keep an access log.
            scope["query_string"] = b""

        async def watched(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            self._access.check(ours, path)
            await (self._post if scope["method"] == "POST" else self._app)(ours, receive, watched)
        except Exception as error:
            refusal = refused(ours, error)
            if not (status or isinstance(error, ClientDisconnect)):
                await refusal(ours, receive, watched)
        if status:
            route = getattr(ours["route"], "path", "other")
            self._service.requests.labels(route, status).inc()
            self._service.seconds.labels(route).observe(time.perf_counter() - started)

    async def _post(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Take the body and a place in a queue. Run the route, and cancel it if its client goes."""
        path, limits = scope["skelsim.path"], self._service.limits
        queue, places, most = self._texts, limits.queue, limits.body
        if path.startswith("/v1/files/"):
            factor = _EXPORT_FACTOR if path.endswith(("/export", "/diff")) else 1
            queue, places, most = self._files, limits.file_queue, limits.upload * factor
        _check_size(int(dict(scope["headers"]).get(b"content-length", 0)), most)
        body = await self._reception.body(receive, most)
        if len(queue) >= places:
            said = f"the server is busy with {places} requests, its limit. Try again shortly."
            raise Refusal(429, said, headers={"Retry-After": "1"})
        unread: asyncio.Queue[Message] = asyncio.Queue()
        unread.put_nowait({"type": "http.request", "body": body})

        async def watch() -> None:
            # After the body, the only message left is that the client has gone.
            await receive()
            departure.reschedule(0)

        try:
            async with asyncio.timeout(None) as departure:
                # It ends with the request, however that ends, so a job's thread can tell by it.
                scope["skelsim.watcher"] = watcher = asyncio.create_task(watch())
                queue.add(watcher)
                await self._app(scope, unread.get, send)
        except TimeoutError:
            if not departure.expired():
                raise
        finally:
            queue.remove(watcher)
            watcher.cancel()


class Reception:
    """The bodies that are arriving. They hold no place in a queue, so a stalled one blocks nobody.

    seconds: how long a body may take.
    room: the bytes that all may hold together. Past it, the one silent for longest is dropped.
    """

    def __init__(self, seconds: float, room: int) -> None:
        self._seconds, self._room = seconds, room
        # The bytes so far, by each body's deadline; the one heard from last is last.
        self.arriving: dict[asyncio.Timeout, int] = {}

    async def body(self, receive: Receive, most: int) -> bytes:
        """Counted as it arrives, since a chunked body states no length."""
        body, deadline = bytearray(), asyncio.timeout(self._seconds)
        try:
            async with deadline:
                while (message := await receive())["type"] == "http.request":
                    body += message.get("body", b"")
                    _check_size(len(body), most)
                    if not message.get("more_body"):
                        return bytes(body)
                    self._heard(deadline, len(body))
        except TimeoutError:
            said = f"the body stalled, or took over {self._seconds:g} seconds. Send it again."
            raise Refusal(408, said) from None
        finally:
            self.arriving.pop(deadline, None)
        raise ClientDisconnect

    def _heard(self, deadline: asyncio.Timeout, size: int) -> None:
        self.arriving.pop(deadline, None)
        self.arriving[deadline] = size
        while sum(self.arriving.values()) > self._room:
            quietest = next(iter(self.arriving))
            del self.arriving[quietest]
            if not quietest.expired():
                quietest.reschedule(0)


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise Refusal(413, f"the body is over the limit of {most:,} bytes.")

"""The web page. Its files are read once, so no request names a path."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import Request, Response
from starlette.routing import Route

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def page_routes() -> list[Route]:
    folder = Path(__file__).parent.with_name("static")
    return [
        Route(_address(path, folder), _sender(path))
        for path in sorted(folder.rglob("*"))
        if path.suffix in _TYPES
    ]


def _address(path: Path, folder: Path) -> str:
    return "/" if path.name == "index.html" else f"/static/{path.relative_to(folder).as_posix()}"


def _sender(path: Path) -> Callable[[Request], Awaitable[Response]]:
    content = path.read_bytes()

    async def send(_: Request) -> Response:
        return Response(content, headers=_HEADERS, media_type=_TYPES[path.suffix])

    return send

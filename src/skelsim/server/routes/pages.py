"""The web page, and the interactive reference. Neither loads anything from another host."""

from functools import partial
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from skelsim.text.templates import rendered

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
_SCHEME = {"type": "http", "scheme": "bearer"}


def add_page(app: FastAPI) -> list[str]:
    """Gives its files' addresses. They are read once, so no request names a path."""
    package = Path(__file__).parents[1]
    files = {
        "/" if path.name == "index.html" else f"/{path.relative_to(package).as_posix()}": path
        for path in package.glob("static/**/*")
        if path.suffix in _TYPES
    }
    for address, path in files.items():
        app.add_route(address, partial(_send, path.read_bytes(), _TYPES[path.suffix]))
    return list(files)


async def _send(content: bytes, media_type: str, _: Request) -> Response:
    """A new response each time, since a host's middleware may add a user's cookie to it."""
    return Response(content, 200, _HEADERS, media_type)


def add_reference(app: FastAPI, key: str | None) -> None:
    """Whoever can read the page has given the key, so the page sends it without asking again."""
    app.mount("/docs-files", StaticFiles(packages=[("fastapi_offline", "static")]))

    @app.get("/docs", include_in_schema=False)
    async def reference(request: Request) -> HTMLResponse:
        values = {"root": request.scope["root_path"], "key": key, "scheme": _SCHEME}
        html = rendered(__file__, "docs.html", values)
        return HTMLResponse(html, headers={"Cache-Control": "no-store"})

    # Last, since a new route makes FastAPI draw up the spec anew.
    if key:
        spec = app.openapi()
        spec["components"]["securitySchemes"] = {"key": _SCHEME}
        spec["security"] = [{"key": []}]

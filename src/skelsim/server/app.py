"""Putting the application together, and serving it on a port."""

import gc
import ipaddress
import re
import socket
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException

from skelsim.errors import InputError, hushed, warn
from skelsim.jobs.search.index import Index
from skelsim.model import Model
from skelsim.server.gate import Access, Gate
from skelsim.server.replies import refused
from skelsim.server.routes import files, native, protocols, status
from skelsim.server.routes.pages import add_page, add_reference
from skelsim.server.service import Limits, Service
from skelsim.text.words import MAX_CHARACTERS


def create_app(
    model: Model,
    *,
    index: Index | None = None,
    api_key: str | None = None,
    limits: Limits | None = None,
    root_path: str = "",
    cors_origins: Sequence[str] = (),
    allowed_hosts: Sequence[str] = (),
) -> FastAPI:
    """The ASGI application, to run with any ASGI server or to mount in another application.

    Args:
        model: The one model that answers every request.
        index: What `/v1/search` searches.
        api_key: A key that every route but `/health` and the page's own files needs.
        limits: How much the server takes on.
        root_path: The path that a proxy serves it under. A mounted application needs none.
        cors_origins: The sites whose pages may call it, or `"*"` for all.
        allowed_hosts: The names of proxies. On loopback and with no key, others are refused.

    Raises:
        InputError: If the key, the root path or a site can't be used.

    Examples:
        >>> import skelsim
        >>> site = FastAPI()
        >>> site.mount("/similarity", create_app(skelsim.load(), api_key="sesame"))
    """
    limits = limits or Limits()
    app = FastAPI(
        title="skelsim",
        version=version("skelsim"),
        description=(
            "Sentence similarity that sees who does what to whom, and says why.\n\n"
            f"Limits: {MAX_CHARACTERS:,} characters in a text, {limits.texts:,} texts in a list, "
            f"{limits.body:,} bytes in a body, {limits.queue:,} requests at once; "
            f"{limits.upload:,} bytes and {limits.rows:,} rows in a file."
        ),
        docs_url=None,
        redoc_url=None,
        # A query names a user's file and columns, which a trace would record.
        telemetry={"exclude": lambda scope: bool(scope.get("query_string"))},
    )
    app.state.service = service = Service(model, index, limits)
    others = protocols.openai, protocols.cohere, protocols.tei
    for router in (native.router, *others, files.router, status.router):
        app.include_router(router)
    page = add_page(app)
    # Any other error reaches the gate.
    for kind in (RequestValidationError, HTTPException):
        app.add_exception_handler(kind, lambda request, error: refused(request.scope, error))
    # The empty path is a root without its slash, which is redirected to the page.
    public = {"", "/health", *page}
    access = Access(api_key, public, _listed(allowed_hosts), _listed(cors_origins))
    app.state.root_path = root = f"/{root_path.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w.~-]+)*", root, re.ASCII):
        raise InputError(f'the root path "{root_path}" is not a plain path, such as /similarity.')
    app.add_middleware(Gate, access, service, root)
    if access.origins:
        # Outside the gate: a preflight has no key, and a page must be able to read a refusal.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "Content-Disposition", "Marked-Cells"],
        )
    add_reference(app, api_key)
    return app


def serve(model: Model, *, host: str = "127.0.0.1", port: int = 8000, **options: Any) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the requests under way.

    Args:
        model: The one model that answers every request.
        host: The address to listen on.
        port: The port to listen on; 0 takes any free one.
        **options: Those of `create_app`, such as `index`, `api_key` and `limits`.

    Raises:
        InputError: If the port is taken, or the key, the root path or a site can't be used.

    Examples:
        >>> import skelsim
        >>> serve(skelsim.load(), port=8000)  # doctest: +SKIP
    """
    shown = f"[{host}]" if ":" in host else host or "0.0.0.0"
    # The address that it prints may be a name for loopback, such as the machine's own.
    hosts = [shown, *_listed(options.pop("allowed_hosts", ()))]
    app = create_app(model, allowed_hosts=hosts, **options)
    # The first call is slow, and so is the first doubt about a language: no client should wait.
    with hushed():
        model.compare("The server starts.", "A server is starting.")
        model.compare("The server starts.", "El servidor está arrancando.")
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        if not (options.get("api_key") or ipaddress.ip_address(address).is_loopback):
            warn(
                f"anyone who can reach {host} can use this server. Give it a key with --api-key "
                "or SKELSIM_API_KEY.",
                stacklevel=2,
            )
        print(f"Serving on http://{shown}:{port}{app.state.root_path}", file=sys.stderr, flush=True)
        # No access log: an address may hold the names of a user's file and columns.
        config = uvicorn.Config(app, access_log=False, log_level="warning", ws="none")
        # A full collection stops every request, and would go over all that is loaded by now.
        gc.freeze()
        try:
            uvicorn.Server(config).run([listener])
        finally:
            gc.unfreeze()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"can't listen on {host}, port {port}: {error.strerror}. "
            "Choose another --host or --port."
        ) from None
    # Connections inherit it. Without it, each answer's body waits for its headers' ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names

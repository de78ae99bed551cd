"""Putting the application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from skelsim.errors import InputError, MissingExtraError
from skelsim.jobs.search.index import Index
from skelsim.model import Model
from skelsim.server.gate import Gate
from skelsim.server.limits import Limits
from skelsim.server.notes import warnings_as_notes
from skelsim.server.replies import Refusal, handle_error
from skelsim.server.routes import embeddings, files, native, rerank, status
from skelsim.server.routes.page import page_routes
from skelsim.server.service import Service
from skelsim.text.limits import MAX_CHARACTERS


def create_app(
    model: Model,
    *,
    index: Index | None = None,
    api_key: str | None = None,
    limits: Limits | None = None,
) -> FastAPI:
    """The ASGI application. With `api_key`, every route but /health and the page needs it."""
    if api_key is not None and not (api_key and all("!" <= char <= "~" for char in api_key)):
        raise InputError("the API key must be printable ASCII, without spaces, and not empty.")
    limits = limits or Limits()
    app = FastAPIOffline(
        title="skelsim",
        version=version("skelsim"),
        description=(
            "Sentence similarity that sees who does what to whom, and says why.\n\n"
            f"Limits: {MAX_CHARACTERS:,} characters in a text, {limits.texts:,} texts in a list, "
            f"{limits.body:,} bytes in a body, {limits.queue:,} requests at once; "
            f"{limits.upload:,} bytes and {limits.rows:,} rows in a file."
        ),
        redoc_url=None,
        # Swagger UI would otherwise send the spec's address to its makers' validator.
        swagger_ui_parameters={"validatorUrl": None},
        lifespan=_lifespan,
    )
    app.state.service = service = Service(model, index, limits)
    for module in (native, embeddings, rerank, files, status):
        app.include_router(module.router)
    page = page_routes()
    app.router.routes.extend(page)
    for kind in (Refusal, InputError, MissingExtraError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, handle_error)
    public = {"/health", *(route.path for route in page)}
    app.add_middleware(Gate, limits=limits, metrics=service.metrics, key=api_key, public=public)
    if api_key:
        spec = app.openapi()
        spec["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        spec["security"] = [{"key": []}]
    return app


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    with warnings_as_notes():
        yield

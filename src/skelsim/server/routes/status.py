"""The routes for whoever runs the server."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest
from pydantic import BaseModel

from skelsim.server.limits import Limits
from skelsim.server.service import service_of

router = APIRouter(tags=["status"])


class Health(BaseModel):
    status: Literal["ok"]


@router.get("/health", openapi_extra={"security": []})
async def health() -> Health:
    """Answers once the model is loaded. Needs no key."""
    return Health(status="ok")


@router.get("/v1/limits")
async def limits(request: Request) -> Limits:
    """How much this server takes on, so that a client can tell before it sends."""
    return service_of(request).limits


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """Requests, their times, queues, batch sizes and memory, in Prometheus' text format."""
    figures = generate_latest(service_of(request).metrics.registry)
    return Response(figures, media_type="text/plain; version=0.0.4")

"""What the server tells of itself: to whoever runs it, and to each kind of client."""

from importlib.metadata import version
from typing import Any, Literal

from fastapi import Response
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest

from skelsim.server.calls import Call, routes
from skelsim.server.routes.protocols import openai, tei
from skelsim.server.service import Limits
from skelsim.text.words import MAX_CHARACTERS

router = routes("status")


@router.get("/health", openapi_extra={"security": []})
async def health() -> dict[Literal["status"], Literal["ok"]]:
    """Answers once the model is loaded. Needs no key."""
    return {"status": "ok"}


@router.get("/v1/limits")
async def limits(call: Call) -> Limits:
    """How much this server takes on, so that a client can tell before it sends."""
    return call.limits


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(call: Call) -> Response:
    """Requests, their times, queues, batch sizes and memory, in Prometheus' text format."""
    figures = generate_latest(call.service.registry)
    return Response(figures, media_type="text/plain; version=0.0.4")


@openai.get("/models")
async def models(call: Call) -> dict[str, Any]:
    """The one model that this server has: in `data`, and for Cohere's clients in `models`."""
    for_cohere = {"name": call.service.name, "endpoints": ["rerank"]}
    return {"object": "list", "data": [await model("", call)], "models": [for_cohere]}


@openai.get("/models/{name:path}")
async def model(name: str, call: Call) -> dict[str, Any]:
    """The same model, whatever the name: any name is accepted on the other routes too."""
    return {"id": call.service.name, "object": "model", "created": 0, "owned_by": "skelsim"}


@tei.get("/info")
async def info(call: Call) -> dict[str, Any]:
    """The model and the limits. Lengths are in characters."""
    return {
        "model_id": call.service.name,
        "model_sha": call.model.fingerprint,
        "served_model_name": call.service.name,
        "model_dtype": "float32",
        "model_type": {"embedding": {"pooling": "mean"}},
        "max_concurrent_requests": call.limits.queue,
        "max_input_length": MAX_CHARACTERS,
        "max_batch_tokens": call.limits.body,
        "max_batch_requests": None,
        "max_client_batch_size": call.limits.texts,
        "auto_truncate": False,
        "tokenization_workers": call.model.threads,
        "version": version("skelsim"),
    }

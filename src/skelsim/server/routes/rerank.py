"""Cohere's rerank protocol, version 2."""

import uuid
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from skelsim.server.replies import CohereError, documented, reply
from skelsim.server.service import service_of

router = APIRouter(prefix="/v2", tags=["Cohere"], responses=documented(CohereError))


class RerankRequest(BaseModel):
    """Any other field, such as `max_tokens_per_doc`, is ignored with a warning."""

    model_config = ConfigDict(extra="allow")

    model: str | None = Field(None, description="Any name: the server has one model.")
    query: str = Field(examples=["Lock the back door."])
    documents: list[str] = Field(
        min_length=1, fail_fast=True, examples=[["Open a window.", "Bolt the rear door."]]
    )
    top_n: int | None = Field(None, ge=1)


class Ranked(BaseModel):
    index: int
    relevance_score: float = Field(ge=0, le=1, description="skelsim's `score`, divided by 5.")


class RerankAnswer(BaseModel):
    id: str
    results: list[Ranked]
    meta: dict[str, Any]


@router.post("/rerank", response_model=RerankAnswer)
async def rerank(body: RerankRequest, request: Request) -> Response:
    """The documents in order of their similarity to the query."""
    service, count = service_of(request), len(body.documents)
    service.check(query=body.query, documents=body.documents)
    service.check_repeated(body.query, count)
    results, notes = await service.compare_many([body.query] * count, body.documents)
    best = sorted(range(count), key=lambda i: -results[i].score)[: body.top_n]
    extra = body.model_extra or {}
    notes += [f"{name} is ignored." for name, value in extra.items() if value is not None]
    return reply(
        {
            "id": str(uuid.uuid4()),
            "results": [{"index": i, "relevance_score": results[i].score / 5} for i in best],
            "meta": {"api_version": {"version": "2"}, "warnings": notes},
        }
    )

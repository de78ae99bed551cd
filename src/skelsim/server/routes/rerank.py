"""The rerank protocols of Cohere, in versions 1 and 2, and of Jina."""

import uuid
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from skelsim.server.any_texts import ranked
from skelsim.server.replies import CohereError, Refusal, documented, reply
from skelsim.server.service import service_of
from skelsim.tables import cell_text

router = APIRouter(tags=["Cohere and Jina"], responses=documented(CohereError))

Document = str | dict[str, Any]


class RerankOptions(BaseModel):
    model_config = ConfigDict(extra="allow")

    model: str | None = Field(None, description="Any name: the server has one model.")
    query: str = Field(examples=["Lock the back door."])
    top_n: int | None = Field(None, ge=1, examples=[2])


class RerankRequest(RerankOptions):
    """Any other field, such as `max_tokens_per_doc`, is ignored with a warning."""

    documents: list[str] = Field(
        min_length=1, fail_fast=True, examples=[["Open a window.", "Bolt the rear door."]]
    )


class RerankRequestV1(RerankOptions):
    """Any other field, such as `max_chunks_per_doc`, is ignored with a warning."""

    documents: list[Document] = Field(
        min_length=1, fail_fast=True, examples=[["Open a window.", {"text": "Bolt the rear door."}]]
    )
    rank_fields: list[str] | None = Field(
        None, max_length=100, description="The fields of an object to read.", examples=[["text"]]
    )
    return_documents: bool | None = Field(
        None, description="By default no for Cohere's clients and models, and yes, as Jina has it."
    )


class Ranked(BaseModel):
    index: int
    relevance_score: float = Field(ge=0, le=1, description="skelsim's `score`, divided by 5.")
    document: dict[str, Any] | None = None


class RerankAnswer(BaseModel):
    id: str
    results: list[Ranked]
    meta: dict[str, Any]


class RerankAnswerV1(RerankAnswer):
    model: str
    object: str
    usage: dict[str, int] = Field(description="`total_tokens`, counted in words.")


@router.post("/v2/rerank", response_model=RerankAnswer)
async def rerank(body: RerankRequest, request: Request) -> Response:
    """The documents in order of their similarity to the query."""
    return reply(await _answer(request, body, body.documents, version="2"))


@router.post("/v1/rerank", response_model=RerankAnswerV1)
async def rerank_v1(body: RerankRequestV1, request: Request) -> Response:
    """The same, for documents that are strings or objects."""
    service = service_of(request)
    service.check_count("documents", body.documents)
    fields = body.rank_fields or ["text"]
    texts = [_text(document, position, fields) for position, document in enumerate(body.documents)]
    answer = await _answer(request, body, texts, version="1")
    if _wants_documents(body, request):
        for result in answer["results"]:
            document = body.documents[result["index"]]
            result["document"] = {"text": document} if isinstance(document, str) else document
    words = sum(len(body.query.split()) + len(text.split()) for text in texts)
    return reply(
        answer | {"model": service.name, "object": "list", "usage": {"total_tokens": words}}
    )


async def _answer(
    request: Request, body: RerankOptions, texts: list[str], version: str
) -> dict[str, Any]:
    order, notes = await ranked(service_of(request), body.query, "documents", texts)
    extra = body.model_extra or {}
    notes += [f"{name} is ignored." for name, value in extra.items() if value is not None]
    return {
        "id": str(uuid.uuid4()),
        "results": [{"index": i, "relevance_score": score} for i, score in order[: body.top_n]],
        "meta": {"api_version": {"version": version}, "warnings": notes},
    }


def _text(document: Document, position: int, fields: list[str]) -> str:
    if isinstance(document, str):
        return document
    present = [name for name in dict.fromkeys(fields) if name in document]
    if not present:
        said = f"documents[{position}] has no field {' or '.join(fields)}. Name one in rank_fields."
        raise Refusal(400, said, "documents")
    return "\n".join(cell_text(document[name]) for name in present)


def _wants_documents(body: RerankRequestV1, request: Request) -> bool:
    if body.return_documents is not None:
        return body.return_documents
    client = request.headers.get("User-Agent", "")
    return not (client.startswith("cohere") or (body.model or "").startswith("rerank-"))

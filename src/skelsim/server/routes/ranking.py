"""Reranking, in the protocols of Cohere (versions 1 and 2), Jina and Text Embeddings Inference."""

import uuid
from typing import Annotated, Any

from fastapi import Response
from pydantic import BaseModel, Field

from skelsim.errors import warn
from skelsim.server.calls import Call, routes
from skelsim.server.replies import CohereError, Refusal, TeiError, reply
from skelsim.tables import cell_text
from skelsim.text.limits import MAX_CHARACTERS

cohere = routes("Cohere and Jina", errors=CohereError)
tei = routes("Text Embeddings Inference", errors=TeiError)
routers = [cohere, tei]

Document = str | dict[str, Any]
Text = Annotated[str, Field(examples=["Lock the back door."])]
Texts = Annotated[
    list[str], Field(min_length=1, fail_fast=True, examples=[["Open a window.", "Bolt the door."]])
]


class AnyModel(BaseModel):
    model: str | None = Field(None, description="Any name: the server has one model.")


class RerankRequest(AnyModel, extra="allow"):
    """Any other field, such as `max_tokens_per_doc`, is ignored with a warning."""

    query: Text
    top_n: int | None = Field(None, ge=1, examples=[2])
    documents: Texts


class RerankRequestV1(RerankRequest):
    """Any other field, such as `max_chunks_per_doc`, is ignored with a warning."""

    documents: list[Document] = Field(  # type: ignore[assignment]
        min_length=1, fail_fast=True, examples=[["Open a window.", {"text": "Bolt the rear door."}]]
    )
    rank_fields: list[str] | None = Field(
        None, max_length=100, description="The fields of an object to read.", examples=[["text"]]
    )
    return_documents: bool | None = Field(
        None, description="By default no for Cohere's clients and models, and yes, as Jina has it."
    )


class TeiRerankRequest(BaseModel):
    query: Text
    texts: Texts
    raw_scores: bool = Field(False, description="Give `score` from 0 to 5, and not from 0 to 1.")
    return_text: bool = False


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


class Rank(BaseModel):
    index: int
    score: float
    text: str | None = None


@cohere.post("/v2/rerank", response_model=RerankAnswer)
async def rerank(body: RerankRequest, call: Call) -> Response:
    """The documents in order of their similarity to the query."""
    return reply(await _answer(call, body, body.documents, version="2"))


@cohere.post("/v1/rerank", response_model=RerankAnswerV1)
async def rerank_v1(body: RerankRequestV1, call: Call) -> Response:
    """The same, for documents that are strings or objects."""
    call.check_count("documents", body.documents)
    fields = body.rank_fields or ["text"]
    texts = [_text(document, position, fields) for position, document in enumerate(body.documents)]
    answer = await _answer(call, body, texts, version="1")
    client = call.headers.get("User-Agent", "")
    is_cohere = client.startswith("cohere") or (body.model or "").startswith("rerank-")
    if body.return_documents or (body.return_documents is None and not is_cohere):
        for result in answer["results"]:
            document = body.documents[result["index"]]
            result["document"] = {"text": document} if isinstance(document, str) else document
    usage = {"total_tokens": sum(len(body.query.split()) + len(text.split()) for text in texts)}
    return reply(answer | {"model": call.service.name, "object": "list", "usage": usage})


@tei.post("/rerank", response_model=list[Rank])
async def rerank_texts(body: TeiRerankRequest, call: Call) -> Response:
    """The texts in order of skelsim's `score` against the query."""
    ranks: list[dict[str, Any]] = []
    for position, score in await _ranked(call, body.query, "texts", body.texts):
        ranks.append({"index": position, "score": 5 * score if body.raw_scores else score})
        if body.return_text:
            ranks[-1]["text"] = body.texts[position]
    return reply(ranks)


async def _ranked(call: Call, query: str, field: str, texts: list[str]) -> list[tuple[int, float]]:
    """Each text's position and its score from 0 to 1, the best first."""
    if len(query) > MAX_CHARACTERS:
        query = query[:MAX_CHARACTERS]
        warn(f"only the query's first {MAX_CHARACTERS:,} characters were read.")
    call.check("query", query)
    pieces = call.pieces(field, texts)
    times, most = len(pieces.texts), call.limits.body
    # The query is read once for each piece, so a small body can ask for a lot of work.
    if len(query) * times > most:
        raise Refusal(
            413,
            f"a query of {len(query):,} characters against {times:,} texts is over the limit "
            f"of {most:,} characters. Shorten it, or compare it with fewer.",
        )
    results = await call.batched(call.model.compare_many, [query] * times, pieces.texts)
    scores, blank = pieces.best_scores([found.score / 5 for found in results]), set(pieces.blank)
    return sorted(enumerate(scores), key=lambda item: (-item[1], item[0] in blank))


async def _answer(call: Call, body: RerankRequest, texts: list[str], version: str) -> Any:
    order = await _ranked(call, body.query, "documents", texts)
    extra = body.model_extra or {}
    ignored = [f"{name} is ignored." for name, value in extra.items() if value is not None]
    return {
        "id": str(uuid.uuid4()),
        "results": [{"index": i, "relevance_score": score} for i, score in order[: body.top_n]],
        "meta": {"api_version": {"version": version}, "warnings": call.warnings + ignored},
    }


def _text(document: Document, position: int, fields: list[str]) -> str:
    if isinstance(document, str):
        return document
    present = [name for name in dict.fromkeys(fields) if name in document]
    if not present:
        said = f"documents[{position}] has no field {' or '.join(fields)}. Name one in rank_fields."
        raise Refusal(400, said)
    return "\n".join(cell_text(document[name]) for name in present)

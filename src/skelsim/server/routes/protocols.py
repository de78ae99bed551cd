"""Vectors and reranking, in the protocols of OpenAI, Cohere, Jina and Text Embeddings Inference.

Texts are read whole, so TEI's `truncate` and `truncation_direction` change nothing.
"""

import uuid
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Response
from pydantic import BaseModel, Field, WithJsonSchema

from skelsim.errors import warn
from skelsim.server.calls import Call, routes
from skelsim.server.replies import CohereError, Refusal, TeiError, reply, warned
from skelsim.tables import cell_text
from skelsim.text.words import MAX_CHARACTERS, word_keys

openai = routes("OpenAI", "/v1")
cohere = routes("Cohere and Jina", errors=CohereError)
tei = routes("Text Embeddings Inference", errors=TeiError)

# Printing a vector takes about as long as comparing this many characters.
_VECTOR_CHARACTERS = 30
_STRINGS = {"type": "array", "items": {"type": "string"}, "minItems": 1}

AnyModel = Annotated[str | None, Field(description="Any name: the server has one model.")]
Dimensions = Annotated[int | None, Field(description="Only the model's own.", examples=[None])]
Document = str | dict[str, Any]
Usage = Annotated[dict[str, int], Field(description="Its tokens are words.")]
Text = Annotated[str, Field(examples=["Lock the back door."])]
Texts = Annotated[
    list[str], Field(min_length=1, fail_fast=True, examples=[["Open a window.", "Bolt the door."]])
]


class EmbeddingRequest(BaseModel):
    """Other fields, such as `user`, are ignored."""

    model: AnyModel = None
    # Checked in the route, where a union's error would name the wrong branch.
    input: Annotated[Any, WithJsonSchema({"anyOf": [{"type": "string"}, _STRINGS]})] = Field(
        examples=["Lock the back door."]
    )
    encoding_format: Literal["float", "base64"] | None = "float"
    dimensions: Dimensions = None


class Embedding(BaseModel):
    object: Literal["embedding"]
    index: int
    embedding: list[float] | str


class Parameters(BaseModel):
    prompt_name: str | None = Field(None, description="The model has none.", examples=[None])

    def model_post_init(self, _: Any) -> None:
        if self.prompt_name is not None:
            raise Refusal(400, "prompt_name is given, but this model has no prompts. Leave it out.")


class EmbedRequest(Parameters):
    """Vectors have unit length, whatever `normalize` is."""

    inputs: Text | Texts
    dimensions: Dimensions = None


class Sentences(BaseModel):
    source_sentence: Text
    sentences: Texts


class SimilarityRequest(BaseModel):
    inputs: Sentences
    parameters: Parameters | None = None


Vectors = warned("Embedding", object=Literal["list"], data=list[Embedding], model=str, usage=Usage)


@openai.post("/embeddings", response_model=Vectors)
async def embeddings(body: EmbeddingRequest, call: Call) -> Response:
    """Vectors of unit length, as floats or as base64 of little-endian float32."""
    match body.input:
        case []:
            raise Refusal(400, "input is an empty list.", "input")
        case [int(), *_] | [[int(), *_], *_]:
            raise Refusal(
                400,
                "input holds token ids, but skelsim has its own tokenizer and needs the text. With "
                "LangChain's OpenAIEmbeddings, pass check_embedding_ctx_length=False.",
                "input",
            )
    texts = body.input if isinstance(body.input, list) else [body.input]
    vectors = await _encoded(call, "input", texts, body.dimensions)

    def answer() -> Response:
        packed = (b64encode(vector.astype("<f4")).decode() for vector in vectors)
        values = packed if body.encoding_format == "base64" else vectors.tolist()
        data = [{"object": "embedding", "index": i, "embedding": v} for i, v in enumerate(values)]
        words = sum(len(word_keys(text)) for text in texts)
        usage = {"prompt_tokens": words, "total_tokens": words}
        return call.reply(object="list", data=data, model=call.service.name, usage=usage)

    return await _printed(call, texts, answer)


@tei.post("/embed", response_model=list[list[float]])
async def embed(body: EmbedRequest, call: Call) -> Response:
    """A vector for each input."""
    texts = [body.inputs] if isinstance(body.inputs, str) else body.inputs
    vectors = await _encoded(call, "inputs", texts, body.dimensions)
    return await _printed(call, texts, lambda: reply(vectors.tolist()))


@tei.post("/similarity", response_model=list[float])
async def similarity(body: SimilarityRequest, call: Call) -> Response:
    """The cosine of each sentence's vector with the source sentence's."""
    others = await _encoded(call, "sentences", body.inputs.sentences)
    (source,) = await _encoded(call, "source_sentence", [body.inputs.source_sentence])
    return reply((others @ source).tolist())


@tei.post("/", response_model=list[list[float]] | list[float])
async def by_input(body: EmbedRequest | SimilarityRequest, call: Call) -> Response:
    """`/embed` or `/similarity`, by the inputs: a client given no route asks here."""
    return await (embed(body, call) if isinstance(body, EmbedRequest) else similarity(body, call))


async def _encoded(
    call: Call, field: str, texts: Sequence[object], dimensions: int | None = None
) -> np.ndarray:
    """A unit vector for each text of the request's `field`."""
    width = call.model.get_embedding_dimension()
    if dimensions not in (None, width):
        said = f"dimensions is {dimensions}, but this model's vectors have {width}."
        raise Refusal(400, said, "dimensions")
    pieces = call.pieces(field, texts)
    found = await call.batched(call.model.encode, pieces.texts)
    return pieces.joined_vectors(np.array(found, np.float32).reshape(-1, width))


async def _printed(call: Call, texts: list[str], answer: Callable[[], Response]) -> Response:
    """Off the event loop, since thousands of vectors take a while to print."""
    size = _VECTOR_CHARACTERS * len(texts) + sum(map(len, texts)) // 100
    return await call.service.lane(size).run(answer)


class RerankRequest(BaseModel, extra="allow"):
    """Any other field, such as `max_tokens_per_doc`, is ignored with a warning."""

    model: AnyModel = None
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
    usage: Usage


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

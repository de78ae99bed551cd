"""Vectors, in the protocols of OpenAI and of Text Embeddings Inference (TEI).

Texts are read whole, so TEI's `truncate` and `truncation_direction` change nothing.
"""

from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Response
from pydantic import BaseModel, Field, WithJsonSchema

from skelsim.server.calls import Call, routes
from skelsim.server.replies import Refusal, TeiError, Warned, reply
from skelsim.server.routes.ranking import AnyModel, Text, Texts
from skelsim.text.words import word_keys

openai = routes("OpenAI", "/v1")
tei = routes("Text Embeddings Inference", errors=TeiError)
routers = [openai, tei]

# Printing a vector takes about as long as comparing this many characters.
_VECTOR_CHARACTERS = 30
_STRINGS = {"type": "array", "items": {"type": "string"}, "minItems": 1}

Dimensions = Annotated[int | None, Field(description="Only the model's own.", examples=[None])]


class EmbeddingRequest(AnyModel):
    """Other fields, such as `user`, are ignored."""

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


class EmbeddingAnswer(Warned):
    object: Literal["list"]
    data: list[Embedding]
    model: str
    usage: dict[str, int] = Field(description="`prompt_tokens` and `total_tokens`, in words.")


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


@openai.post("/embeddings", response_model=EmbeddingAnswer)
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
        values = map(_in_base64, vectors) if body.encoding_format == "base64" else vectors.tolist()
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


def _in_base64(vector: np.ndarray) -> str:
    return b64encode(vector.astype("<f4").tobytes()).decode()

"""OpenAI's protocol: embeddings, and the list of models."""

import base64
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, WithJsonSchema

from skelsim.server.any_texts import embedded, printed
from skelsim.server.replies import Error, Refusal, documented, reply
from skelsim.server.service import service_of
from skelsim.text.words import word_keys

router = APIRouter(prefix="/v1", tags=["OpenAI"], responses=documented(Error))

_STRINGS = {"type": "array", "items": {"type": "string"}, "minItems": 1}


class EmbeddingRequest(BaseModel):
    """Other fields, such as `user`, are ignored."""

    # Checked in the route, where a union's error would name the wrong branch.
    input: Annotated[Any, WithJsonSchema({"anyOf": [{"type": "string"}, _STRINGS]})] = Field(
        examples=["Lock the back door."]
    )
    model: str | None = Field(None, description="Any name: the server has one model.")
    encoding_format: Literal["float", "base64"] | None = "float"
    dimensions: int | None = Field(None, description="Only the model's own.", examples=[None])


class Embedding(BaseModel):
    object: Literal["embedding"]
    index: int
    embedding: list[float] | str


class Usage(BaseModel):
    """Counted in words."""

    prompt_tokens: int
    total_tokens: int


class EmbeddingAnswer(BaseModel):
    object: Literal["list"]
    data: list[Embedding]
    model: str
    usage: Usage
    warnings: list[str]


class ModelCard(BaseModel):
    id: str
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = "skelsim"


class CohereModel(BaseModel):
    name: str
    endpoints: list[str] = ["rerank"]


class ModelList(BaseModel):
    object: Literal["list"] = "list"
    data: list[ModelCard]
    models: list[CohereModel] = Field(description="For Cohere's clients, which use this path too.")


@router.post("/embeddings", response_model=EmbeddingAnswer)
async def embeddings(body: EmbeddingRequest, request: Request) -> Response:
    """Vectors of unit length, as floats or as base64 of little-endian float32."""
    service = service_of(request)
    texts = body.input if isinstance(body.input, list) else [body.input]
    if not texts:
        raise Refusal(400, "input is an empty list.", "input")
    first = texts[0][0] if isinstance(texts[0], list) and texts[0] else texts[0]
    if texts is body.input and type(first) is int:
        raise Refusal(
            400,
            "input holds token ids, but skelsim has its own tokenizer and needs the text. With "
            "LangChain's OpenAIEmbeddings, pass check_embedding_ctx_length=False.",
            "input",
        )
    vectors, notes = await embedded(service, "input", texts, body.dimensions)

    def answer() -> Response:
        values = (
            base64.b64encode(vector.astype("<f4").tobytes()).decode()
            if body.encoding_format == "base64"
            else vector.tolist()
            for vector in vectors
        )
        data = [{"object": "embedding", "index": i, "embedding": v} for i, v in enumerate(values)]
        words = sum(len(word_keys(text)) for text in texts)
        return reply(
            {"object": "list", "data": data, "model": service.name, "warnings": notes}
            | {"usage": {"prompt_tokens": words, "total_tokens": words}}
        )

    return await printed(service, texts, answer)


@router.get("/models")
async def models(request: Request) -> ModelList:
    """The one model that this server has."""
    name = service_of(request).name
    return ModelList(data=[ModelCard(id=name)], models=[CohereModel(name=name)])


@router.get("/models/{name:path}")
async def model(name: str, request: Request) -> ModelCard:
    """The same model, whatever the name: any name is accepted on the other routes too."""
    return ModelCard(id=service_of(request).name)

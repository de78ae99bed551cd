"""LangChain's embeddings and cache interfaces. Needs the `langchain` extra."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from skelsim.errors import require_extra
from skelsim.jobs.cache.cache import Cache
from skelsim.jobs.pieces import Pieces
from skelsim.model import ModelLike, as_model

require_extra("langchain", "langchain_core")

from langchain_core.caches import BaseCache  # noqa: E402
from langchain_core.embeddings import Embeddings  # noqa: E402
from langchain_core.messages import message_to_dict, messages_from_dict  # noqa: E402
from langchain_core.outputs import ChatGeneration, Generation  # noqa: E402

# These differ between two runs of one conversation, and are no part of what was said.
_UNSAID = dict.fromkeys(["response_metadata", "usage_metadata"])


class SkelsimEmbeddings(Embeddings):
    """A model's unit vectors, for LangChain's vector stores.

    Every string gets a vector: a blank one too, and one of any length.

    Args:
        model: A loaded model, or anything that `skelsim.load` takes.

    Examples:
        >>> len(SkelsimEmbeddings("base").embed_query("Where is my parcel?"))
        256
    """

    def __init__(self, model: ModelLike = "base") -> None:
        self.model = as_model(model)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        pieces = Pieces(texts)
        return pieces.joined_vectors(self.model.encode(pieces.texts)).tolist()

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


class SkelsimCache(BaseCache):
    """A `skelsim.Cache`, for `set_llm_cache` or a model's `cache=`.

    The language model and its settings must be equal for a hit.

    Args:
        cache: Where the answers are kept.
        scope: The scope that they are kept in, which `clear` empties.
    """

    def __init__(self, cache: Cache, scope: Any = "langchain") -> None:
        self.cache, self.scope = cache, scope

    def lookup(self, prompt: str, llm_string: str) -> list[Generation] | None:
        hit = self.cache.get(_messages(prompt, llm_string), self.scope)
        return list(map(_generation, hit.answer)) if hit else None

    def update(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        self.cache.put(_messages(prompt, llm_string), list(map(_record, return_val)), self.scope)

    def clear(self, **options: Any) -> None:
        self.cache.clear(self.scope)


def _messages(prompt: str, llm_string: str) -> list[dict[str, Any]]:
    """A chat model's prompt is its messages as JSON. Any other is the text itself."""
    messages = [{"type": "human", "content": prompt}]
    if prompt.startswith('[{"lc": 1, "type": "constructor"'):
        with suppress(ValueError, KeyError, TypeError):
            messages = [message["kwargs"] | _UNSAID for message in json.loads(prompt)]
    return [{"type": "settings", "content": llm_string}, *messages]


def _record(generation: Generation) -> dict[str, Any]:
    record = {"text": generation.text, "generation_info": generation.generation_info}
    if isinstance(generation, ChatGeneration):
        return record | {"message": message_to_dict(generation.message)}
    return record


def _generation(record: dict[str, Any]) -> Generation:
    if "message" in record:
        (message,) = messages_from_dict([record["message"]])
        return ChatGeneration(message=message, generation_info=record["generation_info"])
    return Generation(**record)

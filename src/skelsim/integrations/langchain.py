"""LangChain's embeddings interface. Needs the `langchain` extra."""

from skelsim.errors import require_extra
from skelsim.jobs.pieces import Pieces
from skelsim.model import ModelLike, as_model

require_extra("langchain", "langchain_core")

from langchain_core.embeddings import Embeddings  # noqa: E402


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
        pieces = Pieces.of(texts)
        return pieces.joined_vectors(self.model.encode(pieces.texts)).tolist()

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]

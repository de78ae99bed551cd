"""sentence-transformers' two classes, for code that needs tensors, such as its evaluators."""

from types import SimpleNamespace
from typing import Any

from skelsim.errors import InputError, require_extra
from skelsim.model import ModelLike, as_model

require_extra("sentence-transformers", "torch")

import torch  # noqa: E402


class _Adapter:
    device = torch.device("cpu")
    # An evaluator returns its results, and offers them here too, for a card that only `save` needs.
    model_card_data = SimpleNamespace(set_evaluation_metrics=lambda *_, **__: None)

    def __init__(
        self,
        model_name_or_path: ModelLike = "base",
        *,
        device: str | torch.device | None = None,
        threads: int | None = None,
    ) -> None:
        if device is not None and str(device) != "cpu":
            raise InputError(f'can\'t honour device={device!r}. skelsim runs on "cpu" only.')
        self.model = as_model(model_name_or_path, threads)


class SentenceTransformer(_Adapter):
    """A model's vectors, behind sentence-transformers' class of this name.

    It takes what `skelsim.load` takes, or a loaded model, and `device="cpu"`.

    Examples:
        >>> model = SentenceTransformer("base")
        >>> vectors = model.encode(["It rains.", "It pours."], convert_to_tensor=True)
        >>> model.similarity(vectors, vectors).shape
        torch.Size([2, 2])
    """

    similarity_fn_name = "cosine"

    def encode(self, inputs: Any = None, **options: Any) -> Any:
        """`Model.encode`, which here also takes `convert_to_tensor` and `convert_to_numpy`."""
        return _converted(self.model.encode, inputs, 1, **options)

    # Queries and documents are read alike.
    encode_query = encode_document = encode

    def similarity(self, embeddings1: Any, embeddings2: Any) -> torch.Tensor:
        """`Model.similarity`, as a tensor."""
        return torch.from_numpy(self.model.similarity(embeddings1, embeddings2))

    def similarity_pairwise(self, embeddings1: Any, embeddings2: Any) -> torch.Tensor:
        """`Model.similarity_pairwise`, as a tensor."""
        return torch.from_numpy(self.model.similarity_pairwise(embeddings1, embeddings2))

    def get_embedding_dimension(self) -> int:
        """The width of the vectors."""
        return self.model.get_embedding_dimension()

    get_sentence_embedding_dimension = get_embedding_dimension


class CrossEncoder(_Adapter):
    """A model's scores, from 0 to 1, behind sentence-transformers' class of this name.

    It takes what `skelsim.load` takes, or a loaded model, and `device="cpu"`.

    Examples:
        >>> CrossEncoder("base").rank("It rains.", ["Buy milk.", "it rains."], top_k=1)
        [{'corpus_id': 1, 'score': 1.0}]
    """

    num_labels = 1

    def predict(self, inputs: Any = None, **options: Any) -> Any:
        """`Model.predict`, which here also takes `convert_to_tensor` and `convert_to_numpy`."""
        return _converted(self.model.predict, inputs, 0, **options)

    def rank(
        self,
        query: str,
        documents: Any,
        top_k: int | None = None,
        return_documents: bool = False,
        **options: Any,
    ) -> list[dict[str, Any]]:
        """`Model.rank`, with the scores of `predict`, and only corpus_id, score and text."""
        hits = self.model.rank(query, documents, top_k, return_documents, **options)
        keys = ("corpus_id", "score", "text") if return_documents else ("corpus_id", "score")
        return [{key: hit[key] for key in keys} | {"score": hit["score"] / 5} for hit in hits]


def _converted(method: Any, inputs: Any, axes: int, /, **options: Any) -> Any:
    """An array, a tensor or a list of tensors. `axes`: those of one input's result."""
    to_numpy = options.pop("convert_to_numpy", True)
    to_tensor = options.pop("convert_to_tensor", False)
    values = method(inputs, **options)
    if to_numpy and not to_tensor:
        return values
    tensor = torch.as_tensor(values)
    return tensor if to_tensor or tensor.ndim == axes else list(tensor)

"""MTEB's encoder protocol. Needs the `mteb` extra."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from skelsim.errors import require_extra
from skelsim.jobs.pieces import Pieces
from skelsim.model import ModelLike, as_model

require_extra("mteb", "mteb")


class SkelsimEncoder:
    """A model's vectors, for `mteb.evaluate`.

    Args:
        model: A loaded model, or anything that `skelsim.load` takes.

    Examples:
        >>> SkelsimEncoder("base").encode([{"text": ["It rains.", "It pours."]}]).shape
        (2, 256)
    """

    def __init__(self, model: ModelLike = "base") -> None:
        self.model = as_model(model)
        self.similarity = self.model.similarity
        self.similarity_pairwise = self.model.similarity_pairwise

    @property
    def mteb_model_meta(self) -> Any:
        """What MTEB files results under. The fingerprint keeps two models' results apart."""
        from mteb.models.model_meta import ModelMeta, ScoringFunction

        return ModelMeta.create_empty(
            {
                "name": f"skelsim/{Path(self.model.name).name}",
                "revision": self.model.fingerprint,
                "embed_dim": self.model.get_embedding_dimension(),
                "languages": ["eng-Latn"],
                "similarity_fn_name": ScoringFunction.COSINE,
            }
        )

    def encode(
        self,
        inputs: Iterable[Mapping[str, Any]],
        *,
        task_metadata: Any = None,
        hf_split: str | None = None,
        hf_subset: str | None = None,
        prompt_type: Any = None,
        **options: Any,
    ) -> np.ndarray:
        """A vector for each text of each batch, of any length. An empty text gets zeros."""
        pieces = Pieces(text or "" for batch in inputs for text in batch["text"])
        vectors = pieces.joined_vectors(self.model.encode(pieces.texts, **options))
        vectors[pieces.blank] = 0
        return vectors

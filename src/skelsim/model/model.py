"""The Model class."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from skelsim.errors import InputError
from skelsim.model.batching import Batcher, chunks
from skelsim.model.comparing import Comparer
from skelsim.model.texts import Texts, checked_pairs, checked_text, checked_texts
from skelsim.results import ROLES, Comparison, Skeleton, Word
from skelsim.runtime.arrays import Keys, unit
from skelsim.runtime.folder import Folder
from skelsim.runtime.network import Runtime, open_reader
from skelsim.text.sentences import sentence_ranges
from skelsim.text.words import word_spans


class Model:
    """A loaded model. Get one from `skelsim.load`. Threads can share it, and it can be pickled.

    Every method refuses a text that is empty, is not a string or has over 20,000 characters, with
    an `InputError` that gives its position. A text that is not English raises a `SkelsimWarning`.

    Attributes:
        name: What `load` needs to find it again.
        fingerprint: Differs between any two models whose results may differ.
        has_verdict: Whether it gives `same`, `verdict` and `reasons`.
        has_relation: Whether it gives `relation`, `entails`, `entailed_by` and `contradicts`.
    """

    def __init__(self, folder: Folder, name: str, threads: int) -> None:
        self.name, self.threads, self._folder = name, threads, folder
        self.fingerprint = folder.fingerprint
        self.has_verdict = folder.config.network.alignment > 0
        self.has_relation = folder.config.network.relations
        roles = folder.config.network.skeleton == "roles"
        self._roles = ROLES if roles else ("qualifier", "skeleton")
        # The threads are Python's own: a pool of ONNX Runtime's would hang a forked child.
        self._runtime = Runtime(folder, open_reader(folder))
        self._comparer = Comparer(self._runtime, folder.config, threads)

    def __repr__(self) -> str:
        return f"<skelsim.Model {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._folder, self.name, self.threads)

    def score(self, texts_a: Texts, texts_b: Texts) -> np.ndarray:
        """How similar each pair is.

        Args:
            texts_a: Any sequence of strings, or one string.
            texts_b: As many again.

        Returns:
            A float32 array of scores from 0 to 5.

        Example:
            >>> skelsim.load().score(["It rains."], ["it rains."])
            array([5.], dtype=float32)
        """
        results = self.compare_many(texts_a, texts_b, explain=False)
        return np.array([result.score for result in results], np.float32)

    def compare(self, a: str, b: str) -> Comparison:
        """How two texts stand to each other.

        Args:
            a: The first text.
            b: The second text.

        Returns:
            The score, the verdict, the relation, the reasons and the alignment.

        Example:
            >>> result = skelsim.load().compare("Lock the door.", "Unlock the door.")
            >>> print(result.verdict, *result.reasons)
            different antonym: Lock → Unlock
        """
        return self._comparer.compare(
            [checked_text(a, "text a")], [checked_text(b, "text b")], True
        )[0]

    def compare_many(
        self, texts_a: Texts, texts_b: Texts, *, explain: bool = True
    ) -> list[Comparison]:
        """`compare`, pair by pair, and many times as fast as a loop over it.

        Args:
            texts_a: Any sequence of strings.
            texts_b: As many again.
            explain: Whether to find the reasons and the alignment.

        Returns:
            A result for each pair. None of them depends on the other pairs.
        """
        a, b = checked_pairs(texts_a, texts_b)
        parts = (self._comparer.compare(a[rows], b[rows], explain) for rows in chunks(a, b))
        return [result for part in parts for result in part]

    def encode(self, texts: Texts) -> np.ndarray:
        """(texts, dimensions) float32 vectors of unit length. One string gives one flat vector."""
        checked = checked_texts(texts)
        parts = [self._encode(checked[rows]) for rows in chunks(checked)]
        vectors = np.concatenate(parts) if parts else self._encode(["a"])[:0]
        return vectors[0] if isinstance(texts, str) else vectors

    def skeleton(self, text: str) -> Skeleton:
        """Each word of the text, with its role.

        Example:
            >>> words = skelsim.load().skeleton("The old tenant sued the landlord.").words
            >>> [(word.text, word.role) for word in words if word.in_skeleton]
            [('tenant', 'subject'), ('sued', 'predicate'), ('landlord', 'object')]
        """
        text = checked_text(text, "the text")
        keys = self._comparer.split([text])[0][text]
        forms = self._comparer.forms(text, keys)
        sentences = [forms[part.start : part.stop] for part in sentence_ranges(keys)]

        def choose(batch: Sequence[Keys]) -> list[list[int]]:
            rows = self._runtime.encode(batch)["actions"].tolist()
            return [row[: len(keys)] for row, keys in zip(rows, batch, strict=True)]

        chosen = Batcher(self.threads).map(choose, sentences, list(map(len, sentences)))
        actions = (action for row in chosen for action in row)
        words = (
            Word(text[start:end], start, end, self._roles[action], action > 0)
            for (start, end), action in zip(word_spans(text), actions, strict=True)
        )
        return Skeleton(text, tuple(words))

    def similarity(self, vectors_a: ArrayLike, vectors_b: ArrayLike) -> np.ndarray:
        """The matrix of cosines between two sets of vectors from `encode`."""
        try:
            a, b = (np.atleast_2d(np.asarray(v, np.float32)) for v in (vectors_a, vectors_b))
            return unit(a) @ unit(b).T
        except (TypeError, ValueError):
            raise InputError(
                "similarity takes vectors of one width, from encode. For texts, use score."
            ) from None

    def rank(self, query: str, texts: Texts, top_k: int | None = None) -> list[dict[str, Any]]:
        """The texts by their score against the query, the best first.

        Each is a dict of corpus_id (its position), score, text, same, verdict and reasons.
        """
        if top_k is not None and top_k < 1:
            raise InputError(f"top_k must be 1 or more, not {top_k}.")
        query, texts = checked_text(query, "the query"), checked_texts(texts)
        results = enumerate(self.compare_many([query] * len(texts), texts))
        return [
            {"corpus_id": i, "score": result.score, "text": texts[i]}
            | {"same": result.same, "verdict": result.verdict, "reasons": result.reasons}
            for i, result in sorted(results, key=lambda item: -item[1].score)[:top_k]
        ]

    def _embed(self, sentences: Sequence[Keys]) -> np.ndarray:
        return self._comparer.embed(sentences)

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        keys, _ = self._comparer.split(texts)
        split = [_sentences(keys[text]) for text in texts]
        vectors = self._embed([words for sentences in split for words in sentences])
        if len(vectors) > len(texts):
            counts = np.array([len(sentences) for sentences in split])
            starts = counts.cumsum() - counts
            for text in np.flatnonzero(counts > 1):
                vectors[starts[text]] = vectors[starts[text] :][: counts[text]].sum(0)
            vectors = vectors[starts]
        return unit(vectors)


def _sentences(keys: Keys) -> list[Keys]:
    return [keys[part.start : part.stop] for part in sentence_ranges(keys)]

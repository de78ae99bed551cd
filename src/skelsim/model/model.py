"""The Model class."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import nan
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from skelsim.errors import InputError
from skelsim.model.batching import in_batches
from skelsim.model.comparing import Comparer
from skelsim.model.frames import frame_maker
from skelsim.model.options import checked_input, steps, unzipped_pairs
from skelsim.model.passages import readings
from skelsim.model.texts import Missing, Texts, checked_pairs, checked_text, checked_texts
from skelsim.results import ROLES, Comparison, Skeleton, Word
from skelsim.runtime.arrays import Keys, unit
from skelsim.runtime.folder import Folder
from skelsim.runtime.network import Runtime, open_reader
from skelsim.runtime.readers import SubwordReader


class Model:
    """A loaded model. Get one from `skelsim.load`. Threads can share it, and it can be pickled.

    Every method refuses a text that is empty, is not a string or has over 20,000 characters, with
    an `InputError` that gives its position. A text that is not English raises a `SkelsimWarning`.
    Where a method has `missing`, "nan" gives NaN for a text that is None, NaN, NA or blank.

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

    def score(self, texts_a: Texts, texts_b: Texts, *, missing: Missing = "error") -> np.ndarray:
        """How similar each pair is.

        Args:
            texts_a: Any sequence of strings, or one string.
            texts_b: As many again.
            missing: "error" refuses a missing or blank text; "nan" gives NaN for its row.

        Returns:
            A float32 array of scores from 0 to 5.

        Raises:
            InputError: A text can't be used, or the sequences differ in length.

        Examples:
            >>> skelsim.load().score(["It rains.", None], ["it rains.", "Hi."], missing="nan")
            array([ 5., nan], dtype=float32)
        """
        return _scores(self.compare_many(texts_a, texts_b, explain=False, missing=missing))

    def compare(self, a: str, b: str) -> Comparison:
        """How two texts stand to each other.

        Args:
            a: The first text.
            b: The second text.

        Returns:
            The score, the verdict, the relation, the reasons and the alignment. The last two are
                worked out when they are first read.

        Raises:
            InputError: A text is empty, too long or not a string.

        Examples:
            >>> result = skelsim.load().compare("Lock the door.", "Unlock the door.")
            >>> print(result.verdict, *result.reasons)
            different antonym: Lock → Unlock
        """
        return self._comparer.compare_one(checked_text(a, "text a"), checked_text(b, "text b"))

    def compare_many(
        self, texts_a: Texts, texts_b: Texts, *, explain: bool = True, missing: Missing = "error"
    ) -> list[Comparison]:
        """`compare`, pair by pair, and many times as fast as a loop over it.

        Args:
            texts_a: Any sequence of strings.
            texts_b: As many again.
            explain: Whether to find the reasons and the alignment.
            missing: "error" refuses a missing or blank text; "nan" gives its pair a score of NaN,
                no verdict, and a warning that names the side.

        Returns:
            A result for each pair. None of them depends on the other pairs.

        Raises:
            InputError: A text can't be used, or the sequences differ in length.

        Examples:
            >>> results = skelsim.load().compare_many(["Pay 5."] * 2, ["pay 5.", "Pay 8."])
            >>> [result.verdict for result in results]
            ['same', 'different']
        """
        a, b = checked_pairs(texts_a, texts_b, missing)
        return self._compare(a, b, explain, most=None, bar=False)

    def compare_frame(self, texts_a: Texts, texts_b: Texts, *, missing: Missing = "error") -> Any:
        """`compare_many` for two columns of a data frame.

        Args:
            texts_a: A pandas or Polars Series.
            texts_b: Another. One of the two may be any other sequence of strings.
            missing: "error" refuses a missing or blank text; "nan" gives its row NaN in pandas,
                and null in Polars.

        Returns:
            A pandas DataFrame with the Series' index, or a Polars DataFrame. Its columns are
                score, same, verdict, reasons, relation, entails, entailed_by, contradicts and
                warnings.

        Raises:
            InputError: A text can't be used, or the Series differ in length or in index.

        Examples:
            >>> import pandas
            >>> old = pandas.Series({"x": "Pay 5.", "y": "Pay 8."})
            >>> skelsim.load().compare_frame(old, ["pay 5."] * 2)["verdict"].to_dict()
            {'x': 'same', 'y': 'different'}
        """
        make_frame = frame_maker(texts_a, texts_b)
        return make_frame(self.compare_many(texts_a, texts_b, missing=missing))

    def predict(
        self,
        pairs: Iterable[Any] | None = None,
        *,
        missing: Missing = "error",
        batch_size: int | None = None,
        show_progress_bar: bool | None = None,
        **options: Any,
    ) -> np.ndarray:
        """`score` / 5 for each pair: the scale of sentence-transformers' `CrossEncoder.predict`.

        Args:
            pairs: Pairs of texts, a frame of two columns, or one pair. It may be given as
                `inputs` or `sentences`.
            missing: "error" refuses a missing or blank text; "nan" gives NaN for its row.
            batch_size: The most rows to take on at a time. It changes no result, and leaving it
                out is fastest.
            show_progress_bar: Whether to show a bar on standard error.
            **options: sentence-transformers' other arguments. One that asks for what happens
                anyway is accepted, such as `convert_to_numpy=True`. Any other is refused.

        Returns:
            A float32 array of scores from 0 to 1. One pair gives one number.

        Raises:
            InputError: A row is not two usable texts, or an option can't be honoured.

        Examples:
            >>> skelsim.load().predict([("It rains.", "it rains.")])
            array([1.], dtype=float32)
        """
        a, b, single = unzipped_pairs(checked_input("predict", pairs, options), missing)
        scores = _scores(self._compare(a, b, False, batch_size, show_progress_bar)) / 5
        return scores[0] if single else scores

    def rank(
        self,
        query: str,
        texts: Texts | None = None,
        top_k: int | None = None,
        return_documents: bool = True,
        *,
        batch_size: int | None = None,
        show_progress_bar: bool | None = None,
        **options: Any,
    ) -> list[dict[str, Any]]:
        """The texts by their score against the query, the best first.

        Args:
            query: One text.
            texts: Any sequence of strings. It may be given as `documents`.
            top_k: How many to return. By default, all.
            return_documents: Whether each result holds its text.
            batch_size: The most rows to take on at a time. It changes no result, and leaving it
                out is fastest.
            show_progress_bar: Whether to show a bar on standard error.
            **options: sentence-transformers' other arguments. One that asks for what happens
                anyway is accepted, such as `device="cpu"`. Any other is refused.

        Returns:
            Dicts of corpus_id (the text's position), score (0-5), text, same, verdict and reasons.

        Raises:
            InputError: A text can't be used, `top_k` is under 1, or an option can't be honoured.

        Examples:
            >>> (best,) = skelsim.load().rank("It rains.", ["Buy milk.", "it rains."], top_k=1)
            >>> best["corpus_id"], best["score"]
            (1, 5.0)
        """
        given = checked_input("rank", texts, options)
        if top_k is not None and top_k < 1:
            raise InputError(f"top_k must be 1 or more, not {top_k}.")
        query, texts = checked_text(query, "the query"), checked_texts(given)
        results = self._compare([query] * len(texts), texts, True, batch_size, show_progress_bar)
        return [
            {"corpus_id": i, "score": result.score}
            | ({"text": texts[i]} if return_documents else {})
            | {"same": result.same, "verdict": result.verdict, "reasons": result.reasons}
            for i, result in sorted(enumerate(results), key=lambda item: -item[1].score)[:top_k]
        ]

    def encode(
        self,
        texts: Texts | None = None,
        *,
        missing: Missing = "error",
        batch_size: int | None = None,
        show_progress_bar: bool | None = None,
        **options: Any,
    ) -> np.ndarray:
        """A vector for each text, always of unit length.

        Args:
            texts: Any sequence of strings, or one string. It may be given as `inputs` or
                `sentences`.
            missing: "error" refuses a missing or blank text; "nan" gives NaN for its row.
            batch_size: The most rows to take on at a time. It changes no result, and leaving it
                out is fastest.
            show_progress_bar: Whether to show a bar on standard error.
            **options: sentence-transformers' other arguments. One that asks for what happens
                anyway is accepted, such as `normalize_embeddings=True`. Any other is refused.

        Returns:
            A float32 array of (texts, dimensions). One string gives one flat vector.

        Raises:
            InputError: A text can't be used, or an option can't be honoured.

        Examples:
            >>> skelsim.load().encode(["It rains.", "It pours."]).shape
            (2, 256)
        """
        texts = checked_input("encode", texts, options)
        checked = checked_texts(texts, missing=missing)
        places = [place for place, text in enumerate(checked) if text]
        present = [checked[place] for place in places]
        vectors = np.full((len(checked), self._width), nan, np.float32)
        for rows in steps(present, batch_size=batch_size, bar=show_progress_bar):
            vectors[places[rows]] = self._encode(present[rows])
        return vectors[0] if isinstance(texts, str) else vectors

    def get_embedding_dimension(self) -> int:
        """The width of the vectors from `encode`.

        `get_sentence_embedding_dimension` is sentence-transformers' older name for it.

        Examples:
            >>> skelsim.load().get_embedding_dimension()
            256
        """
        return self._width

    get_sentence_embedding_dimension = get_embedding_dimension

    def similarity(self, vectors_a: ArrayLike, vectors_b: ArrayLike) -> np.ndarray:
        """The cosine of each vector of one set with each vector of another.

        Args:
            vectors_a: One vector from `encode`, or several.
            vectors_b: The same.

        Returns:
            A float32 array with a row for each of `vectors_a`, and a column for each of the others.

        Raises:
            InputError: They are not vectors of one width.

        Examples:
            >>> skelsim.load().similarity([1, 0], [[2, 0], [0, 1]])
            array([[1., 0.]], dtype=float32)
        """
        a, b = _unit_rows("similarity", vectors_a, vectors_b)
        return a @ b.T

    def similarity_pairwise(self, vectors_a: ArrayLike, vectors_b: ArrayLike) -> np.ndarray:
        """The cosine of each vector with the one at its position in the other set.

        Args:
            vectors_a: One vector from `encode`, or several.
            vectors_b: As many again. One vector, on either side, is paired with all the others.

        Returns:
            A float32 array with a cosine for each pair.

        Raises:
            InputError: They are not vectors of one width, or their numbers differ.

        Examples:
            >>> skelsim.load().similarity_pairwise([[1, 0], [1, 0]], [[2, 0], [0, 1]])
            array([1., 0.], dtype=float32)
        """
        a, b = _unit_rows("similarity_pairwise", vectors_a, vectors_b)
        if len(a) != len(b) and 1 not in (len(a), len(b)):
            raise InputError(
                f"vectors_a has {len(a)} vectors and vectors_b has {len(b)}, but they are "
                "compared pair by pair. To compare each with each, use similarity."
            )
        return (a * b).sum(1)

    def skeleton(self, text: str) -> Skeleton:
        """Each word of the text, with its role.

        Args:
            text: One sentence, or several.

        Returns:
            The text and its words, each with its place and its role.

        Raises:
            InputError: The text is empty, too long or not a string.

        Examples:
            >>> words = skelsim.load().skeleton("The old tenant sued the landlord.").words
            >>> [(word.text, word.role) for word in words if word.in_skeleton]
            [('tenant', 'subject'), ('sued', 'predicate'), ('landlord', 'object')]
        """
        text = checked_text(text, "the text")
        analysed = self._comparer.analyse([text])[0][text]
        forms = self._runtime.words_of(analysed)
        sentences = [forms[part.start : part.stop] for part in readings(analysed)]

        def choose(batch: Sequence[Keys]) -> list[list[int]]:
            rows = self._runtime.encode(batch)["actions"].tolist()
            return [row[: len(keys)] for row, keys in zip(rows, batch, strict=True)]

        chosen = in_batches(choose, sentences, list(map(len, sentences)), self.threads)
        actions = (action for row in chosen for action in row)
        words = (
            Word(text[start:end], start, end, self._roles[action], action > 0)
            for (start, end), action in zip(analysed.spans, actions, strict=True)
        )
        return Skeleton(text, tuple(words))

    @cached_property
    def _width(self) -> int:
        return self._comparer.embed([("a",)]).shape[1]

    def _compare(
        self, a: list[str], b: list[str], explain: bool, most: int | None, bar: bool | None
    ) -> list[Comparison]:
        """An empty text stands for a missing one."""
        places = [place for place in range(len(a)) if a[place] and b[place]]
        firsts, seconds = [a[place] for place in places], [b[place] for place in places]
        results: list[Comparison] = []
        for rows in steps(firsts, seconds, batch_size=most, bar=bar):
            results += self._comparer.compare(firsts[rows], seconds[rows], explain)
        found = iter(results)
        return [next(found) if x and y else _unscored(x, y) for x, y in zip(a, b, strict=True)]

    def _word_vectors(self, keys: Sequence[str]) -> np.ndarray:
        """For a model with a verdict. A vector's length is the word's weight: 0.2 for "the"."""
        return cast(SubwordReader, self._runtime.reader).word_vectors(keys)

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        analysed, _ = self._comparer.analyse(texts)
        wholes = [analysed[text] for text in texts]
        if self._runtime.sums_words:
            return unit(self._comparer.embed([text.keys for text in wholes]))
        split = [[text.keys[part.start : part.stop] for part in readings(text)] for text in wholes]
        vectors = self._comparer.embed([words for sentences in split for words in sentences])
        return unit(np.add.reduceat(vectors, np.cumsum([0, *map(len, split[:-1])])))


def _unscored(a: str, b: str) -> Comparison:
    warned = tuple(f"text {side} is missing" for side, text in (("a", a), ("b", b)) if not text)
    return Comparison(nan, None, None, (), (), warnings=warned)


def _scores(results: list[Comparison]) -> np.ndarray:
    return np.array([result.score for result in results], np.float32)


def _unit_rows(method: str, a: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    refusal = InputError(f"{method} takes vectors of one width, from encode. For texts, use score.")
    try:
        rows_a, rows_b = (np.atleast_2d(np.asarray(vectors, np.float32)) for vectors in (a, b))
    except (TypeError, ValueError):
        raise refusal from None
    if rows_a.shape[-1] != rows_b.shape[-1]:
        raise refusal
    return unit(rows_a), unit(rows_b)

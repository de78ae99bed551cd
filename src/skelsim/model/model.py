"""The Model class."""

import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from skelsim.errors import InputError, SkelsimWarning
from skelsim.model.findings import SAME_FROM, Finding, joined, read_findings, reasons
from skelsim.model.language import Language, letter_overlap
from skelsim.model.passages import passages
from skelsim.model.texts import Texts, checked_pairs, checked_text, checked_texts
from skelsim.results import ROLES, Comparison, Skeleton, Word
from skelsim.runtime.arrays import Keys, length_batches, unit
from skelsim.runtime.folder import Folder
from skelsim.runtime.network import Runtime
from skelsim.runtime.readers import open_reader
from skelsim.text.sentences import READ_WHOLE, sentence_ranges
from skelsim.text.signs import clashing_signs
from skelsim.text.words import word_keys, word_spans

Item = TypeVar("Item")

# Padded words in a batch: enough to fill the matrix kernels, few enough to stay in the cache.
_BATCH_WORDS = 1536
# Texts taken on at a time, which bounds the memory of a call however many it is given.
_CHUNK = 8192
# What training gives two texts that differ in a number.
_CLASH_SCORE = 3.3


class Model:
    """A loaded model. Get one from `skelsim.load`. It is safe to share among threads.

    name: what `load` needs to find it again.
    fingerprint: differs between any two models whose results may differ.
    has_verdict: whether it gives `same`, `verdict` and `reasons`.
    """

    def __init__(self, folder: Folder, name: str, threads: int) -> None:
        self.name, self.threads = name, threads
        self.fingerprint = folder.fingerprint
        self.has_verdict = folder.config.network.alignment > 0
        self.has_relation = False
        roles = folder.config.network.skeleton == "roles"
        self._roles = ROLES if roles else ("qualifier", "skeleton")
        self._runtime = Runtime(folder, open_reader(folder, threads=threads))
        self._language = Language(self._runtime.reader.knows)

    def __repr__(self) -> str:
        return f"<skelsim.Model {self.name}>"

    def score(self, texts_a: Texts, texts_b: Texts) -> np.ndarray:
        """How similar each pair is: a float32 array, from 0 to 5."""
        results = self.compare_many(texts_a, texts_b, explain=False)
        return np.array([result.score for result in results], np.float32)

    def compare(self, a: str, b: str) -> Comparison:
        """The score, the verdict, its reasons and the alignment of two texts."""
        return self._compare([checked_text(a, "text a")], [checked_text(b, "text b")], True)[0]

    def compare_many(
        self, texts_a: Texts, texts_b: Texts, *, explain: bool = True
    ) -> list[Comparison]:
        """`compare`, pair by pair, in batches. Without `explain`: no reasons and no alignment."""
        a, b = checked_pairs(texts_a, texts_b)
        chunks = (slice(start, start + _CHUNK) for start in range(0, len(a), _CHUNK))
        return [result for part in chunks for result in self._compare(a[part], b[part], explain)]

    def encode(self, texts: Texts) -> np.ndarray:
        """(texts, dimensions) float32 vectors of unit length. One string gives one flat vector."""
        checked = checked_texts(texts)
        parts = [self._encode(checked[i : i + _CHUNK]) for i in range(0, len(checked), _CHUNK)]
        vectors = np.concatenate(parts) if parts else self._encode(["a"])[:0]
        return vectors[0] if isinstance(texts, str) else vectors

    def skeleton(self, text: str) -> Skeleton:
        """Each word of the text, with its role."""
        text = checked_text(text, "the text")
        sentences = _sentences(self._keys([text])[0][0])

        def choose(batch: Sequence[Keys]) -> list[list[int]]:
            rows = self._runtime.encode(batch)["actions"].tolist()
            return [row[: len(keys)] for row, keys in zip(rows, batch, strict=True)]

        chosen = self._batched(choose, sentences, list(map(len, sentences)))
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

    def _keys(self, texts: Sequence[str]) -> tuple[list[Keys], list[bool]]:
        """Each text's words, and whether it is not plain English."""
        keys = {text: tuple(word_keys(text)) for text in dict.fromkeys(texts)}
        strange = {text for text, words in keys.items() if self._language.is_strange(words)}
        if strange:
            message = "some texts don't look like English, so their results are not reliable"
            warnings.warn(message, SkelsimWarning, stacklevel=4)
        return [keys[text] for text in texts], [text in strange for text in texts]

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        split = [_sentences(keys) for keys in self._keys(texts)[0]]
        vectors = self._embed([keys for sentences in split for keys in sentences])
        if len(vectors) > len(texts):
            counts = np.array([len(sentences) for sentences in split])
            starts = counts.cumsum() - counts
            for text in np.flatnonzero(counts > 1):
                vectors[starts[text]] = vectors[starts[text] :][: counts[text]].sum(0)
            vectors = vectors[starts]
        return unit(vectors)

    def _embed(self, sentences: Sequence[Keys]) -> np.ndarray:
        return np.array(self._batched(self._runtime.embed, sentences, list(map(len, sentences))))

    def _compare(self, texts_a: list[str], texts_b: list[str], explain: bool) -> list[Comparison]:
        keys, strange = self._keys([*texts_a, *texts_b])
        count = len(texts_a)
        pairs = list(zip(keys[:count], keys[count:], strict=True))
        results = []
        for i, found in enumerate(self._findings(pairs, explain)):
            a, b = pairs[i]
            either = strange[i] or strange[count + i]
            if a != b and (unread := self._language.unread_difference(a, b, either)):
                found = found.overruled(5 * letter_overlap(a, b), unread, explain)
            elif signs := clashing_signs(a, b):
                found = found.overruled(_CLASH_SCORE, signs, explain)
            verdict = None
            if found.same is not None:
                verdict = "same" if found.same >= SAME_FROM else "different"
            why = reasons(found.marks, texts_a[i], texts_b[i])
            results.append(Comparison(found.score, found.same, verdict, why, tuple(found.links)))
        return results

    def _findings(self, pairs: Sequence[tuple[Keys, Keys]], explain: bool) -> list[Finding]:
        """Each pair is judged in one order, whichever it came in: that makes symmetry exact."""
        ordered = [(a, b) if a <= b else (b, a) for a, b in pairs]
        distinct = dict.fromkeys(ordered)
        long = {
            (a, b): [
                (passage, (tuple(a[i] for i in passage[0]), tuple(b[j] for j in passage[1])))
                for passage in passages(a, b, self._embed)
            ]
            for a, b in distinct
            if a != b and max(len(a), len(b)) > READ_WHOLE
        }
        short = [pair for pair in distinct if pair not in long]
        short += [pair for parts in long.values() for _, pair in parts]
        found = self._judged(short, explain)
        whole = {
            pair: joined([(passage, found[part]) for passage, part in parts])
            for pair, parts in long.items()
        }
        found |= whole
        return [
            found[key] if key[0] is pair[0] else found[key].mirrored()
            for pair, key in zip(pairs, ordered, strict=True)
        ]

    def _judged(
        self, pairs: Sequence[tuple[Keys, Keys]], explain: bool
    ) -> dict[tuple[Keys, Keys], Finding]:
        def judge(batch: Sequence[tuple[Keys, Keys]]) -> list[Finding]:
            sides = [keys for pair in batch for keys in pair]
            return read_findings(self._runtime.compare(sides), sides, explain)

        unequal = [(a, b) for a, b in pairs if a != b]
        sizes = [2 * max(len(a), len(b)) for a, b in unequal]
        found = dict(zip(unequal, self._batched(judge, unequal, sizes), strict=True))
        for a, b in pairs:
            if a == b:
                links = [(i, i) for i in range(len(a))] if explain and self.has_verdict else []
                found[a, b] = Finding(5.0, 1.0 if self.has_verdict else None, (), links)
        return found

    def _batched(
        self, run: Callable[[Sequence[Item]], Any], items: Sequence[Item], sizes: Sequence[int]
    ) -> list[Any]:
        """`run` over batches of similar size, on the threads; results in the items' order."""
        batches = list(length_batches(sizes, _BATCH_WORDS))
        work = ([items[i] for i in batch] for batch in batches)
        if min(self.threads, len(batches)) > 1:
            with ThreadPoolExecutor(self.threads) as pool:
                answers = list(pool.map(run, work))
        else:
            answers = list(map(run, work))
        results: list[Any] = [None] * len(items)
        for batch, answer in zip(batches, answers, strict=True):
            for position, result in zip(batch, answer, strict=True):
                results[position] = result
        return results


def _sentences(keys: Keys) -> list[Keys]:
    return [keys[part.start : part.stop] for part in sentence_ranges(keys)]

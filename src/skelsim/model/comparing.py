"""From pairs of texts to Comparisons."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from math import tanh
from typing import Any

import numpy as np

from skelsim.config import Decisions, ModelConfig
from skelsim.errors import warn
from skelsim.model.batching import in_batches
from skelsim.model.marks import find_marks, read_sides, reasons
from skelsim.model.outcome import SAME_FROM, Outcome, joined
from skelsim.model.passages import passages
from skelsim.model.rules import Format1Rules, RelationRules
from skelsim.results import Comparison
from skelsim.runtime.arrays import Keys
from skelsim.runtime.clues import case_clashes
from skelsim.runtime.folder import Arrays
from skelsim.runtime.forms import FormReader
from skelsim.runtime.network import Runtime
from skelsim.text.analysis import Text
from skelsim.text.sentences import READ_WHOLE

# A batch of pairs stays in the cache. A second opinion is so slow that fewer share threads better.
_BATCH_WORDS, _JUDGED_BATCH_WORDS = 768, 384

Pair = tuple[Text, Text]


class Comparer:
    """Safe to share among threads."""

    def __init__(self, runtime: Runtime, config: ModelConfig, threads: int) -> None:
        self._runtime, self._config, self.threads = runtime, config, threads
        reader = runtime.reader
        self._rules: RelationRules | Format1Rules
        if isinstance(reader, FormReader):
            self._rules = RelationRules(reader, config.decisions)
        else:
            self._rules = Format1Rules(reader.knows)

    def analyse(self, texts: Sequence[str]) -> tuple[dict[str, Text], set[str]]:
        """Each distinct text, and those that are not plain English, with a warning."""
        lexicon, is_strange = self._runtime.reader.lexicon, self._rules.is_strange
        analysed = {text: Text(text, lexicon) for text in dict.fromkeys(texts)}
        strange = {text for text, words in analysed.items() if is_strange(words)}
        if strange:
            message = "some texts don't look like English, so their results are not reliable"
            warn(message, stacklevel=4)
        return analysed, strange

    def embed(self, sentences: Sequence[Keys]) -> np.ndarray:
        """A vector for each sentence, which grows with it."""
        sizes = list(map(len, sentences))
        return np.array(in_batches(self._runtime.embed, sentences, sizes, self.threads))

    def compare_one(self, text_a: str, text_b: str) -> Comparison:
        """As `compare`, but the reasons and the alignment are found when they are first read."""
        texts, strange = self.analyse((text_a, text_b))
        pair = a, b = texts[text_a], texts[text_b]
        if a.keys == b.keys or not self._is_read_whole(pair):
            return self._compared([pair], strange, True)[0]
        ordered = self._ordered(pair)
        outputs = self._runtime.compare(ordered)

        def result(explain: bool = True) -> Comparison:
            (outcome,) = _outcomes(outputs, ordered, self._config.decisions, explain)
            return self._finished(pair, outcome, strange, explain)

        return result(False)._explained_by(result)

    def compare(self, texts_a: list[str], texts_b: list[str], explain: bool) -> list[Comparison]:
        """Pair by pair. Without `explain`, there are no reasons and no alignment."""
        texts, strange = self.analyse([*texts_a, *texts_b])
        pairs = [(texts[a], texts[b]) for a, b in zip(texts_a, texts_b, strict=True)]
        return self._compared(pairs, strange, explain)

    def _compared(self, pairs: list[Pair], strange: set[str], explain: bool) -> list[Comparison]:
        judged = partial(self._judged, explain=explain)
        finished = partial(self._finished, strange=strange, explain=explain)

        # A batch is finished at once, while its texts are still in the processor's cache.
        def compared(batch: Sequence[Pair]) -> list[Comparison]:
            return list(map(finished, batch, judged(list(map(self._ordered, batch)))))

        whole = list(filter(self._is_read_whole, dict.fromkeys(pairs)))
        found = dict(zip(whole, self._map(compared, whole), strict=True))
        if long := {pair: self._ordered(pair) for pair in pairs if pair not in found}:
            places = [passages(a, b, self.embed) for a, b in long.values()]
            cut = zip(long.values(), places, strict=True)
            parts = [(a.at(in_a), b.at(in_b)) for (a, b), own in cut for in_a, in_b in own]
            outcomes = iter(self._map(judged, parts))
            for pair, own in zip(long, places, strict=True):
                found[pair] = finished(pair, joined([(place, next(outcomes)) for place in own]))
        return [found[pair] for pair in pairs]

    def _map(self, run: Callable[[Sequence[Pair]], list[Any]], pairs: list[Pair]) -> list[Any]:
        sizes = [2 * max(len(a.keys), len(b.keys)) for a, b in pairs]
        words = _JUDGED_BATCH_WORDS if self._config.judge else _BATCH_WORDS
        return in_batches(run, pairs, sizes, self.threads, words)

    def _ordered(self, pair: Pair) -> Pair:
        """A pair is judged in one order, whichever it came in: that makes symmetry exact."""
        a, b = pair
        in_order = a.forms <= b.forms if a.keys == b.keys else a.keys < b.keys
        return pair if in_order else (b, a)

    def _is_read_whole(self, pair: Pair) -> bool:
        a, b = pair
        return max(len(a.keys), len(b.keys)) <= READ_WHOLE or self._are_equal(a, b)

    def _judged(self, batch: Sequence[Pair], explain: bool) -> list[Outcome]:
        found = {pair: self._equal(pair[0], explain) for pair in batch if self._are_equal(*pair)}
        if unequal := [pair for pair in batch if pair not in found]:
            texts, decisions = list(chain(*unequal)), self._config.decisions
            outcomes = _outcomes(self._runtime.compare(texts), texts, decisions, explain)
            found.update(zip(unequal, outcomes, strict=True))
        return [found[pair] for pair in batch]

    def _finished(
        self, pair: Pair, outcome: Outcome, strange: set[str], explain: bool
    ) -> Comparison:
        """The ordered pair's outcome in the order given, after the rules, in the texts' words."""
        a, b = pair
        outcome = outcome if self._ordered(pair) is pair else outcome.mirrored()
        sides = [side for side, text in (("a", a), ("b", b)) if text.text in strange]
        outcome = self._rules.applied(outcome, a, b, bool(sides))
        found = reasons(outcome.marks, a, b) if explain else ()
        listed = found[: self._config.decisions.most_reasons]
        entails, entailed_by, contradicts = outcome.chances or (None, None, None)
        return Comparison(
            outcome.score,
            outcome.same,
            outcome.verdict,
            listed,
            tuple(outcome.links),
            self._rules.relation(outcome, a, b),
            entails,
            entailed_by,
            contradicts,
            len(found) - len(listed),
            tuple([f"text {side} is not English" for side in sides]),
        )

    def _equal(self, text: Text, explain: bool) -> Outcome:
        network = self._config.network
        if not network.alignment:
            return Outcome(5.0)
        links = [(i, i) for i in range(len(text.keys))] if explain else []
        return Outcome(5.0, 1.0, (1.0, 1.0, 0.0) if network.relations else None, (), links)

    def _are_equal(self, a: Text, b: Text) -> bool:
        """Whether they are the same words, in no other letter case that matters."""
        return a.keys == b.keys and not (self._config.network.relations and case_clashes(a, b))


def _outcomes(
    outputs: Arrays, texts: Sequence[Text], decisions: Decisions, explain: bool
) -> list[Outcome]:
    """One for each pair of the network's batch; with marks and links only if asked to `explain`."""
    outcomes = _figures(outputs, decisions)
    if not explain or "links" not in outputs:
        return outcomes
    sides = read_sides(outputs, texts)
    explained = []
    for score, same, chances, _, _ in outcomes:
        a, b = next(sides), next(sides)
        links = [(i, j) for i, j in enumerate(a.partners) if j >= 0 and b.partners[j] == i]
        marks = find_marks(a, b, score, decisions) if (same or 0) < SAME_FROM else []
        explained.append(Outcome(score, same, chances, marks, links))
    return explained


def _figures(outputs: Arrays, decisions: Decisions) -> list[Outcome]:
    scores = [min(max(5 * score, 0.0), 5.0) for score in outputs["score"].tolist()]
    if "same" in outputs:
        return list(map(Outcome, scores, map(_chance, outputs["same"].tolist())))
    if "entails" not in outputs:
        return list(map(Outcome, scores))
    found = []
    columns = (outputs[name].tolist() for name in ("entails", "contradicts", "values_clash"))
    for score, (ahead, back), logit, values_clash in zip(scores, *columns, strict=True):
        contradicts = _chance(logit)
        # Two unequal values in one place can't be the same, whatever the network says.
        left = (1 - contradicts) * (decisions.overruled_share if values_clash else 1)
        chances = _chance(ahead) * left, _chance(back) * left, contradicts
        found.append(Outcome(score, min(chances[:2]), chances))
    return found


def _chance(logit: float) -> float:
    return 0.5 + 0.5 * tanh(logit / 2)

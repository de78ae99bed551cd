"""Sorting edited passages into changed and reworded."""

from collections.abc import Sequence
from dataclasses import replace

from skelsim.errors import warn
from skelsim.jobs.diff.entries import Change
from skelsim.jobs.diff.finding import Edit
from skelsim.jobs.run import Run, batches
from skelsim.model import Model
from skelsim.results import Comparison, Reason
from skelsim.text.words import is_blank, word_keys

# Stricter than a verdict's 0.5: a change of meaning filed as a rewording may never be read.
REWORDED_FROM = 0.65
_BATCH = 128
# Of the new text, where `relation` is of the old one.
_DIRECTIONS = {"entails": "says less", "entailed_by": "says more", "contradicts": "contradicts"}


def judged(edits: Sequence[Edit], model: Model, threshold: float, run: Run) -> list[Change]:
    """Each change with its kind, its relation and its reasons."""
    wordings = dict.fromkeys(edit.wordings for edit in edits if edit.wordings)
    asked = [texts for texts in wordings if not any(map(is_blank, texts))]
    if asked and not model.has_relation:
        warn(f"the model {model.name} gives no relation, so no change is told as more or less.")
    results: dict[tuple[str, str], Comparison] = {}
    for batch in batches(asked, _BATCH):
        results |= zip(batch, model.compare_many(*zip(*batch, strict=True)), strict=True)
        run.report("comparing", len(results), len(asked))
    return [
        _sorted_by(results[texts], change, texts, threshold) if texts in results else change
        for change, _, _, texts in edits
    ]


def _sorted_by(
    result: Comparison, change: Change, wordings: tuple[str, str], threshold: float
) -> Change:
    relation = result.relation
    if (result.same or 0) >= threshold:
        if change.reasons:
            return change
        return replace(change, kind="reworded", relation=relation and "same", same=result.same)
    if relation == "same":
        relation = _relation_in_doubt(result, threshold)
    # The model saw no labels, and a reason counts its words in the change's own texts.
    texts = zip((change.old or "", change.new or ""), wordings, strict=True)
    a, b = (len(word_keys(text)) - len(word_keys(wording)) for text, wording in texts)
    reasons = [_shifted(reason, a, b) for reason in result.reasons]
    known = [reason for reason in change.reasons if reason.kind != "literal" or not reasons]
    return replace(
        change,
        relation=relation,
        direction=relation and _DIRECTIONS.get(relation, "says something else"),
        same=result.same,
        reasons=(*known, *reasons),
        more_reasons=result.more_reasons,
    )


def _relation_in_doubt(result: Comparison, threshold: float) -> str:
    """For a pair that is probably the same, but not surely: what does surely follow."""
    if (result.entails or 0) >= threshold:
        return "entails"
    return "entailed_by" if (result.entailed_by or 0) >= threshold else "related"


def _shifted(reason: Reason, by_old: int, by_new: int) -> Reason:
    words_a = tuple(i + by_old for i in reason.words_a)
    return replace(reason, words_a=words_a, words_b=tuple(j + by_new for j in reason.words_b))

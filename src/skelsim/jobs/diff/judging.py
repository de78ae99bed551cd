"""Sorting edited passages into changed and reworded."""

from collections.abc import Sequence
from dataclasses import replace

from skelsim.errors import warn
from skelsim.jobs.diff.changes import Change, direction_of
from skelsim.jobs.run import Run
from skelsim.model import Model
from skelsim.results import Comparison, Reason
from skelsim.text.values import Value, find_values, same_value
from skelsim.text.words import is_blank, word_keys

# Stricter than a verdict's 0.5: a change of meaning filed as a rewording may never be read.
REWORDED_FROM = 0.8
_BATCH = 128

# An edit as "changed", and its two texts without the bullet or number that they start with.
Edit = tuple[Change, str, str]


def judged(edits: Sequence[Edit], model: Model, threshold: float, run: Run) -> list[Change]:
    """Each change with its kind, its relation and its reasons."""
    asked = list(
        dict.fromkeys((old, new) for change, old, new in edits if _needs_model(change, old, new))
    )
    if asked and not model.has_relation:
        warn(f"the model {model.name} gives no relation, so no change is told as more or less.")
    results: dict[tuple[str, str], Comparison] = {}
    for start in range(0, len(asked), _BATCH):
        batch = asked[start : start + _BATCH]
        olds, news = zip(*batch, strict=True)
        results |= zip(batch, model.compare_many(olds, news), strict=True)
        run.report("comparing", len(results), len(asked))
    changes = []
    for change, old, new in edits:
        if old == new:
            change = replace(change, kind="reworded", relation="same", same=1.0)
        elif _needs_model(change, old, new):
            change = _sorted_by(results[old, new], (change, old, new), threshold)
        changes.append(change)
    return changes


def _needs_model(change: Change, old: str, new: str) -> bool:
    """What lies behind a link's new address can't be known, so it stays changed."""
    return old != new and not (change.is_link or is_blank(old) or is_blank(new))


def _sorted_by(result: Comparison, edit: Edit, threshold: float) -> Change:
    change, old, new = edit
    relation = result.relation
    if (result.same or 0) >= threshold:
        before, after = (find_values(word_keys(text), extended=True) for text in (old, new))
        lost, gained = _has_lone_unit(before, after), _has_lone_unit(after, before)
        if not (lost or gained):
            return replace(change, kind="reworded", relation=relation and "same", same=result.same)
        if relation:
            relation = "related" if lost and gained else "entails" if lost else "entailed_by"
    elif relation == "same":
        relation = _relation_in_doubt(result, threshold)
    labels = _label_length(change.old, old), _label_length(change.new, new)
    return replace(
        change,
        relation=relation,
        direction=direction_of(relation),
        same=result.same,
        reasons=tuple(_shifted(reason, *labels) for reason in result.reasons),
        more_reasons=result.more_reasons,
    )


def _has_lone_unit(ours: Sequence[Value], theirs: Sequence[Value]) -> bool:
    """Whether `theirs` has one of our quantities only as a bare number: 5 for 5%.

    A comparison lets that pass, as in an answer to "how much?". In a document it is a change.
    """
    for value in ours:
        twins = [twin for twin in theirs if same_value(value, twin)]
        if value.kind == "quantity" and twins and all(twin.kind == "number" for twin in twins):
            return True
    return False


def _relation_in_doubt(result: Comparison, threshold: float) -> str:
    """For a pair that is probably the same, but not surely: what does surely follow."""
    if (result.entails or 0) >= threshold:
        return "entails"
    return "entailed_by" if (result.entailed_by or 0) >= threshold else "related"


def _label_length(text: str | None, wording: str) -> int:
    return len(word_keys(text or "")) - len(word_keys(wording))


def _shifted(reason: Reason, by_old: int, by_new: int) -> Reason:
    """With its words counted from the start of the label, as the change's texts have it."""
    words_a = tuple(i + by_old for i in reason.words_a)
    return replace(reason, words_a=words_a, words_b=tuple(j + by_new for j in reason.words_b))

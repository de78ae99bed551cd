"""Holding a model against a user's labelled pairs, and `check` against labelled answers."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from skelsim.errors import InputError
from skelsim.jobs.check.checking import check
from skelsim.jobs.evaluate.agreement import Evaluation, check_precision, graded, with_worst, yes_no
from skelsim.jobs.run import HERE, Run, batches
from skelsim.model import ModelLike, as_model
from skelsim.model.texts import Texts, checked_pairs, checked_texts
from skelsim.results import Reason


def evaluate(
    texts_a: Texts,
    texts_b: Texts,
    labels: Iterable[Any],
    model: ModelLike | None = None,
    *,
    scale: tuple[float, float] | None = None,
    precision: float | None = None,
    worst: int = 5,
    run: Run = HERE,
) -> Evaluation:
    """Hold the model against labels: yes/no if they are all 0 or 1, and otherwise graded.

    Args:
        texts_a: Each pair's first text.
        texts_b: Each pair's second text.
        labels: A number or a bool for each pair.
        model: A loaded model, or anything that `load` takes; by default, "base".
        scale: The graded labels' range; by default, the whole numbers that enclose them.
        precision: Choose the threshold with the best recall at this precision, not the best F1.
        worst: How many of the worst pairs to return.
        run: Who hears of the progress.

    Raises:
        InputError: A text is empty, a label is no number, or all labels are equal.

    Examples:
        `skelsim.evaluate(frame.question, frame.other, frame.duplicate, precision=0.95).threshold`
    """
    a, b = checked_pairs(texts_a, texts_b)
    gold = _checked_labels(labels, len(a))
    if scale is not None or not np.isin(gold, (0, 1)).all():
        scale = _checked_scale(gold, scale)
    if precision is not None and scale is not None:
        raise InputError("a wanted precision needs yes/no labels, and these are graded.")
    check_precision(precision)
    model = as_model(model)
    measure = "same" if scale is None and model.has_verdict else "score"
    values: list[float] = []
    for batch in batches(zip(a, b, strict=True)):
        results = model.compare_many(*zip(*batch, strict=True), explain=False)
        values += [getattr(result, measure) for result in results]
        run.report("scoring", len(values), len(a))
    scores = np.array(values)
    found = graded(scores, gold, scale) if scale else yes_no(measure, scores, gold, precision)
    return with_worst(found, worst, lambda i: (a[i], b[i], model.compare(a[i], b[i]).reasons))


def evaluate_check(
    sources: Any,
    claims: Texts,
    labels: Iterable[Any],
    model: ModelLike | None = None,
    *,
    questions: str | Iterable[str | None] | None = None,
    precision: float | None = None,
    worst: int = 5,
    run: Run = HERE,
) -> Evaluation:
    """Hold `support` against labels, and choose the threshold for `check`.

    Args:
        sources: As for `check`.
        claims: As for `check`.
        labels: For each claim, whether its source supports it.
        model: A loaded model, or anything that `load` takes; by default, "large".
        questions: As for `check`.
        precision: Choose the threshold at which this share of what passes is labelled supported.
            By default it has the best balanced accuracy.
        worst: How many of the worst misses to return. Each has its evidence as `a`.
        run: Who hears of the progress.

    Raises:
        InputError: A text can't be used, a label is not 0 or 1, or all labels are equal.

    Examples:
        `skelsim.evaluate_check(frame.contexts, frame.answer, frame.faithful).threshold`
    """
    texts = checked_texts(claims, "claims")
    gold = _checked_labels(labels, len(texts))
    if not np.isin(gold, (0, 1)).all():
        raise InputError("a label says whether a claim is supported, so it is 0 or 1.")
    check_precision(precision)
    results = check(sources, texts, model, questions=questions, run=run)

    def explain(i: int) -> tuple[str, str, tuple[Reason, ...]]:
        weakest = min(results[i].sentences, key=lambda sentence: sentence.support, default=None)
        return (weakest.evidence, texts[i], weakest.reasons) if weakest else ("", texts[i], ())

    supports = np.array([result.support for result in results])
    return with_worst(yes_no("support", supports, gold, precision), worst, explain)


def _checked_labels(labels: Iterable[Any], count: int) -> np.ndarray:
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError(f"labels must be a sequence of numbers, not {type(labels).__name__}.")
    numbers = []
    for position, label in enumerate(labels):
        try:
            numbers.append(float(label))
        except (TypeError, ValueError):
            numbers.append(math.nan)
        if not math.isfinite(numbers[-1]):
            raise InputError(
                f"labels[{position}] is {repr(label)[:40]}. A label is a finite number, or a bool."
            )
    if len(numbers) != count:
        raise InputError(f"there are {count} pairs and {len(numbers)} labels. Give one a pair.")
    if len(set(numbers)) < 2:
        found = f"every label is {numbers[0]:g}" if numbers else "there are no pairs"
        raise InputError(f"{found}, so there is nothing to tell apart. Give two labels or more.")
    return np.array(numbers)


def _checked_scale(labels: np.ndarray, scale: tuple[float, float] | None) -> tuple[float, float]:
    least, most = float(labels.min()), float(labels.max())
    low, high = scale or (math.floor(least), math.ceil(most))
    if not -math.inf < low <= least <= most <= high < math.inf:
        raise InputError(
            f"the labels run from {least:g} to {most:g}, which the range {low:g} to {high:g} "
            "does not fit. Give their lowest and highest possible values."
        )
    return low, high

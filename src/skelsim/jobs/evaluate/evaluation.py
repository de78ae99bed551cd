"""Holding a job against a user's labels: those of pairs, of answers, or of queries."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from skelsim.errors import InputError, warn
from skelsim.jobs.check.checking import check
from skelsim.jobs.evaluate.agreement import Evaluation, with_worst, yes_no
from skelsim.jobs.run import HERE, Run, check_share
from skelsim.jobs.search.index import Index
from skelsim.jobs.search.matches import Match, Record, answer_key
from skelsim.jobs.search.options import SearchOptions
from skelsim.metrics import pearson, spearman
from skelsim.model import ModelLike, as_model
from skelsim.model.batching import batches
from skelsim.model.texts import Texts, checked_pairs, checked_texts
from skelsim.results import Reason
from skelsim.tables import Table, label_column, text_column
from skelsim.tables.texts import check_texts, row_text

# The least `same` that a search takes as its threshold.
_ANY_SAME = 1e-30
# Labels that are meant to be no row's, and so need no warning.
_NO_ANSWER = {"", "-", "n/a", "nan", "no match", "none", "null", "oos", "out of scope"}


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
    check_share(precision, "a precision")
    model = as_model(model)
    measure = "same" if scale is None and model.has_verdict else "score"
    values: list[float] = []
    for batch in batches(zip(a, b, strict=True)):
        results = model.compare_many(*zip(*batch, strict=True), explain=False)
        values += [getattr(result, measure) for result in results]
        run.report("scoring", len(values), len(a))
    if scale:
        mapped = scale[0] + np.array(values) / 5 * (scale[1] - scale[0])
        fit = pearson(mapped, gold), spearman(mapped, gold), float(np.mean((mapped - gold) ** 2))
        found = Evaluation(len(gold), measure, gold, mapped, *fit, scale)
    else:
        found = yes_no(measure, np.array(values), gold, precision)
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
    check_share(precision, "a precision")
    results = check(sources, texts, model, questions=questions, run=run)

    def explain(i: int) -> tuple[str, str, tuple[Reason, ...]]:
        weakest = min(results[i].sentences, key=lambda sentence: sentence.support, default=None)
        return (weakest.evidence, texts[i], weakest.reasons) if weakest else ("", texts[i], ())

    supports = np.array([result.support for result in results])
    return with_worst(yes_no("support", supports, gold, precision), worst, explain)


@dataclass(frozen=True)
class SearchEvaluation:
    """What a search does with labelled queries, at the threshold that suits them.

    Attributes:
        queries: How many there are.
        answerable: How many have an answer in the index.
        threshold: For `Index.search`; None if none meets the wanted precision.
        answered: How many get a match at that threshold.
        right: How many of those get their own answer.
        best_rows: Each query and its best row as a labelled pair, a yes if that row is right.
            It has the precision, cross-validated too, and the worst queries.
    """

    queries: int
    answerable: int
    threshold: float | None
    answered: int
    right: int
    best_rows: Evaluation


def evaluate_search(
    index: Index,
    queries: Texts,
    answers: Iterable[Any],
    *,
    match: str = "loose",
    group_by: str | None = None,
    precision: float | None = None,
    worst: int = 5,
    run: Run = HERE,
) -> SearchEvaluation:
    """Choose a search's threshold from queries whose right answers are known.

    Args:
        index: The rows to search.
        queries: Real queries, some of which no row answers.
        answers: For each query, its row's cell in `group_by`, or without that, its row's text.
            None, or any value that no row has, means that it should get no match.
        match: "loose" or "same", as in `Index.search`.
        group_by: The field that rows with one answer share.
        precision: The share of matches that must be right; by default, the best F1 decides.
        worst: How many of the worst queries to return.
        run: Who hears of the progress.

    Raises:
        InputError: No answer is in the index, or the best rows are all right or all wrong.

    Examples:
        >>> index = Index.build(["Where is my parcel?"], fields=[{"topic": "delivery"}])
        >>> queries = ["Where's my parcel now?", "My parcel, where is it?", "Hello", "Any jobs?"]
        >>> found = evaluate_search(index, queries, ["delivery"] * 2 + [None] * 2, group_by="topic")
        >>> found.answered, found.right
        (2, 2)
    """
    texts, wanted = checked_texts(queries, "queries"), [answer_key(answer) for answer in answers]
    if len(texts) != len(wanted):
        raise InputError(f"there are {len(texts)} queries and {len(wanted)} answers, not one each.")
    if not texts:
        raise InputError("there are no queries.")
    check_share(precision, "a precision")
    least = 0 if match == "loose" else _ANY_SAME
    options = SearchOptions(k=1, threshold=least, match=match, group_by=group_by)
    options.check(index.model)
    group_by = options.for_columns(index.columns).group_by
    answerable = _answerable(wanted, {_answer(row, group_by) for row in index.records()})
    best: list[Match] = []
    for found in index.search_many(texts, options):
        best += found or filter(None, [found.rejected])
        run.report("searching", len(best), len(texts))
    given = [_answer(row, group_by) for row in best]
    right = answerable & np.equal(np.array(given, object), np.array(wanted, object))
    if right.all():
        raise InputError(
            "every query's best row is right, so nothing shows where to stop answering. "
            "Add queries that no row answers."
        )
    if not right.any():
        raise InputError("no query's best row is right, so no threshold works. Check the labels.")
    measure = "confidence" if options.loose else "same"
    values = np.array([getattr(row, measure) for row in best])
    pairs = yes_no(measure, values, right.astype(float), precision)
    pairs = with_worst(pairs, worst, lambda i: (texts[i], best[i].text, best[i].reasons))
    answered = values >= (np.inf if pairs.threshold is None else pairs.threshold)
    counts = int(answered.sum()), int((answered & right).sum())
    return SearchEvaluation(len(texts), int(answerable.sum()), pairs.threshold, *counts, pairs)


def labelled_queries(
    table: Table, column: str | None, label: str | None, group_by: str | None
) -> tuple[list[int], list[str], list[Any]]:
    """The numbers, texts and labels of the rows that have a text.

    The labels are in the column `label`; by default in the one that is named like `group_by`, or
    in the only other one.
    """
    position = text_column(table, column, "--query-column")
    names = [name.strip().casefold() for name in table.columns]
    if label is None and group_by and group_by.strip().casefold() in names:
        label = group_by
    only_other = label is None and len(table.columns) == 2
    labels = 1 - position if only_other else label_column(table, label)
    check_texts(table, position)
    rows = [row for row in table if row_text(row, position)]
    texts = [row_text(row, position) for row in rows]
    return [row.number for row in rows], texts, [row.cells[labels] for row in rows]


def _answer(row: Record | Match, group_by: str | None) -> str:
    return answer_key(row.text if group_by is None else row.fields.get(group_by))


def _answerable(wanted: list[str], stored: set[str]) -> np.ndarray:
    answerable = np.array([bool(answer) and answer in stored for answer in wanted], bool)
    unknown = sorted(set(wanted) - stored - _NO_ANSWER)
    shown = ", ".join(f'"{answer[:40]}"' for answer in unknown[:5])
    if not answerable.any():
        raise InputError(
            f"no row has any of the queries' answers ({shown or 'none is given'}). Label a query "
            "with its row's text, or name the rows' column of answers with --group-by."
        )
    if unknown:
        warn(f"answers that no row has count as no match. There are {len(unknown)}: {shown}.")
    return answerable


def _checked_labels(labels: Iterable[Any], count: int) -> np.ndarray:
    try:
        numbers = TypeAdapter(list[FiniteFloat]).validate_python(labels)
    except ValidationError as error:
        first = error.errors()[0]
        found = f"labels{list(first['loc']) or ''} is {first['input']!r:.40}"
        raise InputError(f"{found}. Give a sequence of finite numbers, or of bools.") from None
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

"""Checking claims against their sources, pair by pair."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import isnan
from typing import NamedTuple

from skelsim.errors import InputError
from skelsim.jobs.check.matching.source import Source
from skelsim.jobs.check.results import Check, whole_claim
from skelsim.jobs.check.sentences import inquiries, settle
from skelsim.jobs.run import HERE, Run
from skelsim.model import Model, ModelLike, as_model
from skelsim.model.texts import Texts, checked_text, checked_texts
from skelsim.text.words import is_blank

DEFAULT_MODEL = "large"
MAX_SOURCE_CHARACTERS = 2_000_000
# A batch ends at either limit. Few rows, since with `large` they take a second or two.
_BATCH_ROWS = 64
_BATCH_CHARACTERS = 400_000


class Task(NamedTuple):
    """A source, a claim and a question. A text that is not given is ""."""

    source: str
    claim: str
    question: str


def check(
    sources: Texts,
    claims: Texts,
    model: ModelLike | None = None,
    *,
    questions: str | Iterable[str | None] | None = None,
    run: Run = HERE,
) -> list[Check]:
    """Whether each source supports its claim, sentence by sentence, with the evidence.

    To check a summary, the article is the source. To grade an answer, the answer is the source
    and the reference is the claim.

    Args:
        sources: Texts of up to 2,000,000 characters. One string serves every claim.
        claims: Texts of up to 20,000 characters: sentences, or a phrase such as "Rome".
        model: A loaded model, or anything that `load` takes; by default, "large".
        questions: What each claim answers, or None for one that answers no question. One string
            serves every claim.
        run: Where the work runs, and who hears of its progress.

    Returns:
        One result for each claim, in order.

    Raises:
        InputError: A text is empty or too long, the counts differ, or the model has no relation.
        StorageError: The model can't be found or downloaded.

    Examples:
        >>> source = "The shop opens at nine. It is closed on Sundays."
        >>> results = skelsim.check(source, ["It opens at 9.", "It opens at ten."], "base")
        >>> [result.verdict for result in results]
        ['supported', 'contradicted']
    """
    tasks = _tasks(sources, claims, questions)
    results = []
    for result in checked(tasks, checking_model(model), run):
        results.append(result)
        run.report("checking", len(results), len(tasks))
    return [result for result in results if result]


def checking_model(model: ModelLike | None, threads: int | None = None) -> Model:
    """The model, loaded; an error if it can't tell entailment."""
    loaded = as_model(model or DEFAULT_MODEL, threads)
    if not loaded.has_relation:
        raise InputError(
            f"check needs entailment, and the model {loaded.name} gives no relation. "
            "Use base or large."
        )
    return loaded


def checked(tasks: Iterable[Task], model: Model, run: Run) -> Iterator[Check | None]:
    """Each task's result as it is done; None for one that lacks its source or its claim."""
    return chain.from_iterable(run.backend.map(_check_batch, model, _batches(tasks)))


def _tasks(sources: object, claims: object, questions: object) -> list[Task]:
    claimed = checked_texts(claims, "claims")
    given = _one_each(sources, "sources", len(claimed))
    asked = _one_each("" if questions is None else questions, "questions", len(claimed))
    tasks = []
    for i, (source, claim, question) in enumerate(zip(given, claimed, asked, strict=True)):
        text = checked_text(source, f"sources[{i}]", MAX_SOURCE_CHARACTERS)
        tasks.append(Task(text, claim, _question(question, f"questions[{i}]")))
    return tasks


def _question(question: object, name: str) -> str:
    # pandas has NaN for an empty cell.
    missing = question is None or (isinstance(question, float) and isnan(question))
    if missing or (isinstance(question, str) and is_blank(question)):
        return ""
    return checked_text(question, name)


def _one_each(texts: object, name: str, count: int) -> list[object]:
    if isinstance(texts, str):
        return [texts] * count
    flat = getattr(texts, "ndim", 1) == 1 and not isinstance(texts, bytes | Mapping)
    if not (flat and isinstance(texts, Iterable)):
        raise InputError(f"{name} must be a sequence of strings, not {type(texts).__name__}.")
    listed = list(texts)
    if len(listed) != count:
        raise InputError(
            f"{name} has {len(listed)} texts and claims has {count}, but they are checked pair by "
            f"pair. Give one for each claim; in Python, one string stands for them all."
        )
    return listed


def _batches(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    """Rows that follow one another with the same source share it, and it counts once."""
    batch: list[Task] = []
    characters = 0
    for task in tasks:
        shared = bool(batch) and task.source == batch[-1].source
        if len(batch) == _BATCH_ROWS or (characters >= _BATCH_CHARACTERS and not shared):
            yield batch
            batch, characters, shared = [], 0, False
        batch.append(task._replace(source=batch[-1].source) if shared else task)
        characters += len(task.claim) + (0 if shared else len(task.source))
    if batch:
        yield batch


def _check_batch(model: Model, tasks: Sequence[Task]) -> list[Check | None]:
    texts = dict.fromkeys(task.source for task in tasks if task.source and task.claim)
    sources = {text: Source(text, model) for text in texts}
    rows = [
        inquiries(sources[source], claim, question, model) if source and claim else []
        for source, claim, question in tasks
    ]
    settled = iter(settle([inquiry for row in rows for inquiry in row], model))
    return [whole_claim([next(settled) for _ in row]) if row else None for row in rows]

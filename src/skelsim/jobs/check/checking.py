"""Checking claims against their sources, pair by pair."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain
from os import fspath
from typing import Any, NamedTuple

from skelsim.errors import InputError
from skelsim.jobs.check.deciding import decided, judge_of, tried
from skelsim.jobs.check.explaining import whole_claim
from skelsim.jobs.check.grading import graded
from skelsim.jobs.check.reading import read_claims, thinking
from skelsim.jobs.check.results import Check
from skelsim.jobs.check.source import Passages, Source, given_passages
from skelsim.jobs.run import HERE, Run, check_share
from skelsim.model import Model, ModelLike, as_model
from skelsim.model.batching import in_batches
from skelsim.model.texts import Texts, checked_texts
from skelsim.text.analysis import Text

_DEFAULT_MODEL, _DEFAULT_THRESHOLD = "large", 0.5
# A batch ends at either limit. Few rows, since with `large` they take a second or two.
_BATCH_ROWS = 64
_BATCH_CHARACTERS = 400_000
_loaded = lru_cache(maxsize=4)(as_model)


class Task(NamedTuple):
    """A source, a claim and a question. One that is not given is empty."""

    source: Passages
    claim: str
    question: str


def check(
    sources: Any,
    claims: Texts,
    model: ModelLike | None = None,
    *,
    questions: str | Iterable[str | None] | None = None,
    threshold: float | None = None,
    run: Run = HERE,
) -> list[Check]:
    """Whether each source supports its claim, sentence by sentence, with the evidence.

    To check a RAG answer, the retrieved passages are the source. To grade an answer, the answer
    is the source and the reference is the claim.

    Args:
        sources: One for each claim, of up to 2,000,000 characters: a text, a JSON record, or a
            list of passages, which are texts, records, or objects with `page_content` or `text`.
            One string or one record serves every claim.
        claims: Texts of up to 20,000 characters: answers, summaries, or a phrase such as "Rome".
        model: A loaded model, or anything that `load` takes; by default, "large".
        questions: What each claim answers, or None for one that answers no question. One string
            serves every claim.
        threshold: The least `support` that passes; by default, 0.5.
        run: Where the work runs, and who hears of its progress.

    Returns:
        One result for each claim, in order.

    Raises:
        InputError: A text is empty or too long, the counts differ, or the model has no relation.
        StorageError: The model can't be found or downloaded.

    Examples:
        >>> passages = ["The shop is closed on Sundays.", "It opens at nine."]
        >>> (result,) = skelsim.check([passages], ["Sure! It opens at 9."], "base")
        >>> result.verdict, result.skipped, result.sentences[0].passages
        ('supported', ('Sure!',), (1,))
    """
    claimed, least = checked_texts(claims, "claims"), checked_threshold(threshold)
    passages = _given_sources(_one_each(sources, "sources", len(claimed)))
    asked = _one_each("" if questions is None else questions, "questions", len(claimed))
    tasks = map(Task, passages, claimed, checked_texts(asked, "questions", missing="nan"))
    return list(filter(None, checked(tasks, len(claimed), checking_model(model), least, run)))


def checking_model(model: ModelLike | None, threads: int | None = None) -> Model:
    """The model, loaded; an error if it can't tell entailment."""
    loaded = as_model(model or _DEFAULT_MODEL, threads)
    if not loaded.has_relation:
        raise InputError(
            f"check needs entailment, and the model {loaded.name} gives no relation. "
            "Use base or large."
        )
    return loaded


def kept_model(model: ModelLike | None) -> Model:
    """The model, loaded once: for tests and adapters, which name it anew for every row."""
    return model if isinstance(model, Model) else _loaded(fspath(model or _DEFAULT_MODEL))


def checked_threshold(threshold: float | None) -> float:
    check_share(threshold, "a threshold on `support`")
    return threshold or _DEFAULT_THRESHOLD


def checked(
    tasks: Iterable[Task], total: int, model: Model, threshold: float, run: Run
) -> Iterator[Check | None]:
    """Each task's result as it is done; None for one that lacks its source or its claim."""
    done = 0
    # Whoever hears of the progress can stop the work by raising, so they hear at every sentence.
    within = run if total == 1 else Run(progress=lambda *_: run.report("checking", done, total))
    # Other processes can't call back, and their rows are heard of as they arrive.
    within = HERE if run.ray or run.processes else within
    work = partial(_check_batch, threshold=threshold, run=within)
    for done, result in enumerate(chain.from_iterable(run.map(work, model, _batches(tasks))), 1):
        run.report("checking", done, total)
        yield result


def _given_sources(given: list[object]) -> list[Passages]:
    """One that serves several claims is read once."""
    read: dict[int, Passages] = {}
    for i, source in enumerate(given):
        read[id(source)] = read.get(id(source)) or given_passages(source, f"sources[{i}]")
        if not read[id(source)]:
            raise InputError(f"sources[{i}] is empty.")
    return [read[id(source)] for source in given]


def _one_each(given: object, name: str, count: int) -> list[object]:
    if isinstance(given, str | Mapping):
        return [given] * count
    if hasattr(given, "columns") or isinstance(given, bytes) or not isinstance(given, Iterable):
        raise InputError(f"{name} must be a sequence of strings, not {type(given).__name__}.")
    listed = list(given)
    if len(listed) != count:
        raise InputError(
            f"{name} has {len(listed)} texts and claims has {count}, but they are checked pair by "
            "pair. Give one for each claim; the passages of one source go in a list of their own."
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
        characters += len(task.claim) + (0 if shared else sum(len(own.text) for own in task.source))
    if batch:
        yield batch


def _check_batch(
    model: Model, tasks: Sequence[Task], threshold: float, run: Run
) -> list[Check | None]:
    # For its warning about other languages.
    model._comparer.analyse([task.claim for task in tasks if task.claim])
    given = dict.fromkeys(task.source for task in tasks if task.source and task.claim)
    sources = {passages: Source(passages, model) for passages in given}

    def check_row(passages: Passages, claim: str, question: str) -> Check:
        source, asked, thought = sources[passages], Text(question), thinking(claim)
        answer, thoughts = claim.removeprefix(thought), [thought.strip()] if thought else []
        claims, skipped = read_claims(answer, question)
        if phrase := graded(answer, claims, source, asked, threshold):
            return whole_claim([phrase], source.texts, thoughts)
        findings = decided(tried(source, claims, asked, run), source, threshold, run)
        return whole_claim(findings, source.texts, thoughts + skipped)

    def check_rows(rows: Sequence[Task]) -> list[Check | None]:
        return [check_row(*row) if row.source and row.claim else None for row in rows]

    # Only a judge spends long enough outside Python for threads to pay.
    threads = model.threads if judge_of(model) else 1
    return in_batches(check_rows, tasks, [1] * len(tasks), threads, words=1)

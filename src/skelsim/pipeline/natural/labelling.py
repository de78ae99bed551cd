"""Asking the teachers about pairs, the most useful first, so that a run can stop anywhere."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from zlib import crc32

from skelsim.pipeline.hub import download
from skelsim.pipeline.natural.pairs import NaturalPair, natural_pairs
from skelsim.pipeline.natural.store import ENTAILMENT, SCORES, key
from skelsim.pipeline.natural.teachers import (
    NLI_MODEL,
    SCORE_MODEL,
    EntailmentTeacher,
    ScoreTeacher,
)

log = logging.getLogger(__name__)

Texts = tuple[str, str]

# Each source's share of the score teacher's queue, and of the entailment teacher's.
_SHARES = {
    "teacher": (1, 15),
    "generated": (10, 18),
    "intent/close": (3, 14),
    "intent/far": (4, 7),
    "snli": (6, 3),
    "cad-nli": (3, 1.5),
    "onestop": (0.7, 0.8),
    "wikisplit": (0.3, 0.1),
    "disfl-qa": (0.7, 0.5),
    "neighbours/everyday": (14, 16),
    "neighbours/captions": (8, 5),
    "neighbours/news": (8, 2),
    "neighbours/wikipedia": (6, 1),
    "neighbours/forum": (8, 4),
    "neighbours/definitions": (12, 4),
    "neighbours/questions": (8, 5),
    "neighbours/dialogue": (4, 8),
}
_RULED_OUT = 0.1
_CHUNK = 128


def label_scores(data: Path, labels_dir: Path, count: int | None = None) -> None:
    """Score pairs until the labels folder holds `count` scores, or all of them."""
    pairs = _queue(natural_pairs(data, labels_dir), 0, lambda pair: _luck(pair) - _cost(pair))
    todo = [pair for pair in pairs if pair.score is None]
    teacher = ScoreTeacher(download(*SCORE_MODEL))
    for chunk in _chunks(todo, teacher.fits, len(SCORES.read(labels_dir)), count):
        scores = zip(chunk, teacher(chunk), strict=True)
        SCORES.append(labels_dir, [(key(*pair), f"{score:.2f}") for pair, score in scores])


def label_entailment(data: Path, labels_dir: Path, count: int | None = None) -> None:
    """Ask about entailment until the labels folder holds `count` answers, or all of them."""
    pairs = _queue(natural_pairs(data, labels_dir), 1, _promise)
    todo = [pair for pair in pairs if pair.contradiction is None]
    teacher = EntailmentTeacher(download(*NLI_MODEL))
    for chunk in _chunks(todo, teacher.fits, len(ENTAILMENT.read(labels_dir)), count):
        ENTAILMENT.append(labels_dir, _entailment_rows(teacher, chunk))


def _entailment_rows(
    teacher: Callable[[Sequence[Texts]], list[list[float]]], pairs: list[Texts]
) -> list[list[str]]:
    # The shorter text seldom entails the longer, so asking that first spares the most work.
    first = [(a, b) if len(a) <= len(b) else (b, a) for a, b in pairs]
    answers = dict(zip(first, teacher(first), strict=True))
    second = [(b, a) for a, b in first if answers[a, b][0] >= _RULED_OUT]
    answers.update(zip(second, teacher(second), strict=True))
    rows = []
    for a, b in pairs:
        both = answers.get((a, b)), answers.get((b, a))
        entails = [f"{answer[0]:.2f}" if answer else "" for answer in both]
        rows.append([key(a, b), *entails, f"{max(answer[1] for answer in both if answer):.2f}"])
    return rows


def _queue(
    pairs: list[NaturalPair], column: int, priority: Callable[[NaturalPair], float]
) -> list[NaturalPair]:
    """The sources interleaved by their shares, each from its highest priority down."""
    sources = defaultdict(list)
    for pair in sorted(pairs, key=priority, reverse=True):
        sources[pair.source].append(pair)
    turns = [
        ((rank + 0.5) / _SHARES.get(source, (1, 1))[column], pair)
        for source, members in sources.items()
        for rank, pair in enumerate(members)
    ]
    return [pair for _, pair in sorted(turns, key=lambda turn: turn[0])]


def _promise(pair: NaturalPair) -> float:
    """High for a short pair that may well be a paraphrase."""
    shorter, longer = sorted((len(pair.text_a), len(pair.text_b)))
    if pair.source == "teacher":
        likeness = 3.0 * ((pair.score or 0) > 3.3)
    else:
        # Above 0.9, a higher cosine only means a more trivial difference.
        likeness = 6 * min(pair.cosine or 0, 0.9) + 3 * (pair.label == "entailment")
    return likeness + shorter / longer + _luck(pair) - _cost(pair)


def _luck(pair: NaturalPair) -> float:
    """A random number, 0-1, that stays the same when more pairs arrive."""
    return crc32(key(pair.text_a, pair.text_b).encode()) / 2**32


def _cost(pair: NaturalPair) -> float:
    """Nothing up to about 40 tokens, then growing with the length."""
    return max(len(pair.text_a) + len(pair.text_b) - 160, 0) / 400


def _chunks(
    todo: list[NaturalPair], fits: Callable[[str, str], bool], done: int, count: int | None
) -> Iterator[list[Texts]]:
    for start in range(0, len(todo), _CHUNK):
        room = _CHUNK if count is None else count - done
        if room <= 0:
            return
        texts = ((pair.text_a, pair.text_b) for pair in todo[start : start + _CHUNK])
        chunk = [pair for pair in texts if fits(*pair)][:room]
        yield chunk
        done += len(chunk)
        log.info("%d pairs labelled", done)

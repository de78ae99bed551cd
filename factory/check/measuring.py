"""What `check` measures of each case, kept on disk so that a fit can be resumed or repeated."""

import hashlib
import pickle
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import skelsim
from factory.check.cases import Case
from skelsim.jobs.check.deciding import judge_of, opinion, tried
from skelsim.jobs.check.reading import read_claims
from skelsim.jobs.check.source import Source, given_passages
from skelsim.jobs.run import HERE
from skelsim.model import Model
from skelsim.saving import save_bytes
from skelsim.text.analysis import Text

_READERS = "evidence reading signals source statements".split()


class Sentence(NamedTuple):
    """inputs: (words, names). pairs: what the comparer would be asked, and what the judge.
    is_wrong: whether it holds one of the case's errors.
    """

    inputs: np.ndarray
    overruled: np.ndarray
    pairs: tuple[tuple[str, str], tuple[str, str]]
    is_wrong: bool


Answer = tuple[Case, list[Sentence]]


def measure(cases: list[Case], names: Sequence[str], model: Model, cache: Path) -> list[Answer]:
    """Each case's claiming sentences."""
    package = Path(skelsim.__file__).parent
    code = [package / "jobs" / "check" / f"{name}.py" for name in _READERS]
    code.append(package / "text" / "lexicon" / "check.toml")
    # Of the model, only its word table counts here.
    table = model._word_vectors(["the", "table"]).tobytes()
    key = repr((cases, names, table, [path.read_bytes() for path in code]))
    stored = cache / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.pickle"
    if not stored.exists():
        save_bytes(stored, pickle.dumps([_sentences(case, names, model) for case in cases]))
    return list(zip(cases, pickle.loads(stored.read_bytes()), strict=True))


@lru_cache(maxsize=200)
def source_of(text: str, model: Model) -> Source:
    return Source(given_passages(text, "a source"), model)


def _sentences(case: Case, names: Sequence[str], model: Model) -> list[Sentence]:
    claims, _ = read_claims(case.claim, case.question)
    trials = tried(source_of(case.source, model), claims, Text(case.question), HERE)
    places = [(claim.quotes[0].start or 0, len(claim.quotes[0].text)) for claim in claims]
    return [
        Sentence(
            trial.inputs(names).astype(np.float32),
            trial.signals["overruled"],
            (trial.pair(whole=False), trial.pair(whole=True)),
            any(a < start + length and start < b for a, b in case.errors),
        )
        for (start, length), trial in zip(places, trials, strict=True)
    ]


def opinions(sentences: Sequence[Sentence], model: Model, cache: Path) -> np.ndarray:
    """(sentences, 2): the model's log odds of entailment and of contradiction."""
    judge = judge_of(model)
    # A judge's opinions outlive the rest of its model, so it is known by one of them.
    name = repr(opinion(("It rains.", "It is wet."), model)) if judge else model.fingerprint
    stored = cache / f"opinions-{hashlib.sha256(name.encode()).hexdigest()[:16]}.pickle"
    known = pickle.loads(stored.read_bytes()) if stored.exists() else {}
    pairs = [sentence.pairs[bool(judge)] for sentence in sentences]
    for done, pair in enumerate(sorted(set(pairs) - known.keys()), 1):
        known[pair] = opinion(pair, model)
        if done % 500 == 0:
            save_bytes(stored, pickle.dumps(known))
    save_bytes(stored, pickle.dumps(known))
    return np.array([known[pair] for pair in pairs]).reshape(-1, 2)

"""A search: the texts whose vectors are nearest, ranked by the model's score or by confidence."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skelsim.jobs.copies import copy_key
from skelsim.jobs.opposites import are_opposites
from skelsim.jobs.run import HERE, compared, encoded
from skelsim.jobs.search.confidence import Shortlist, signals
from skelsim.jobs.search.contents import Contents
from skelsim.jobs.search.matches import Match, Matches, Record, answer_of, matched
from skelsim.jobs.search.options import SearchOptions
from skelsim.model import Model
from skelsim.model.loading import head_of
from skelsim.results import Comparison

# Copies of one text share a place on a shortlist, so this many rows are fetched for each place.
_ROWS_A_PLACE = 8
# What is left of the confidence in a row that asks for the opposite.
_OPPOSITE_SHARE = 0.05
# From this `same`, the model's word counts for more than the vectors' and the letters'.
_SURELY_SAME = 0.9


@dataclass(slots=True)
class _Candidate:
    """An answer's nearest row in a loose search. Its confidence is final once it is compared."""

    query: str
    record: Record
    confidence: float
    comparison: Comparison | None = None


def searched(
    contents: Contents, queries: list[str], model: Model, options: SearchOptions
) -> Iterator[Matches]:
    """Each query's matches: the best accepted row of each answer."""
    nearest = shortlists(contents, queries, model, options)
    rankings = (
        _by_confidence(nearest, model, options) if options.loose else _by_score(nearest, model)
    )
    for ranking in rankings:
        best: dict[str | int, Match] = {}
        for match in filter(options.accepts, ranking):
            best.setdefault(answer_of(match, options.group_by), match)
        matches = Matches(list(best.values())[: options.k])
        matches.rejected = ranking[0] if ranking and not matches else None
        yield matches


def shortlists(
    contents: Contents, queries: list[str], model: Model, options: SearchOptions
) -> list[Shortlist]:
    """Each query with its nearest rows. An empty one has none."""
    masks = [contents.having(*condition) for condition in (options.where or {}).items()]
    among = np.logical_and.reduce(masks) if masks else None
    found = []
    for query, vector in zip(queries, encoded(queries, model, HERE), strict=True):
        nearest = contents.nearest(vector, _ROWS_A_PLACE * options.places, among)
        records = _first_texts(nearest, options) if vector.any() else []
        found.append(Shortlist(query, vector, records, contents))
    return found


def _first_texts(nearest: Iterator[Record], options: SearchOptions) -> list[Record]:
    """As many as there are places, each with the copies that could be among `k` matches."""
    records, places = [], set()
    answers: dict[str, set[str | int]] = defaultdict(set)
    for record in nearest:
        if record.text not in answers:
            places.add(copy_key(record.text))
        if len(places) > options.places:
            break
        taken, answer = answers[record.text], answer_of(record, options.group_by)
        if len(taken) < options.k and answer not in taken:
            taken.add(answer)
            records.append(record)
    return records


def _by_score(nearest: list[Shortlist], model: Model) -> Iterator[list[Match]]:
    results = compared(((near.query, row.text) for near in nearest for row in near.records), model)
    for near in nearest:
        judged = (matched(record, next(results)) for record in near.records)
        yield sorted(judged, key=lambda match: (-match.score, -(match.same or 0), match.row))


def _by_confidence(
    nearest: list[Shortlist], model: Model, options: SearchOptions
) -> Iterator[list[Match]]:
    """Only the rows that lead are compared, and so ranked."""
    rankings = [_candidates(near, model, options) if near.records else [] for near in nearest]
    # An opposite falls back and lets another row up, so the model is asked in rounds.
    while asked := [one for ranking in rankings for one in _leading(ranking, options)]:
        results = compared(((one.query, one.record.text) for one in asked), model)
        for one, found in zip(asked, results, strict=True):
            one.comparison = found
            if are_opposites(one.query, one.record.text, found, model):
                one.confidence *= _OPPOSITE_SHARE
            elif (found.same or 0) >= _SURELY_SAME:
                one.confidence = max(one.confidence, found.same or 0)
    for ranking in rankings:
        yield [matched(c.record, c.comparison, c.confidence) for c in ranking if c.comparison]


def _candidates(near: Shortlist, model: Model, options: SearchOptions) -> list[_Candidate]:
    found = signals(near, options.group_by, model)
    head = head_of(model, "loose" if options.group_by is None else "loose_grouped")
    chances = head.chance(found).round(6)
    best: dict[str | int, _Candidate] = {}
    for i in np.argsort(-np.round(found["contrast"] + found["letters"], 6), kind="stable"):
        candidate = _Candidate(near.query, near.records[i], float(chances[i]))
        best.setdefault(answer_of(candidate.record, options.group_by), candidate)
    return list(best.values())


def _leading(ranking: list[_Candidate], options: SearchOptions) -> list[_Candidate]:
    """Sort a ranking, and give the candidates that lead it and still need a comparison."""
    ranking.sort(key=lambda candidate: -candidate.confidence)
    leading = [one for one in ranking[: options.k] if one.confidence >= options.least_confidence]
    # With no match in sight, the best row is still compared: it is the one that was rejected.
    if not leading and not any(one.comparison for one in ranking):
        leading = ranking[:1]
    return [one for one in leading if one.comparison is None]

"""A search's second stage: the shortlist, rescored by the model."""

from collections.abc import Iterator

from skelsim.jobs.run import compared
from skelsim.jobs.search.matches import Match, Matches, Record, answer_of, matched
from skelsim.jobs.search.options import SearchOptions
from skelsim.model import Model


def rescored(
    queries: list[str], shortlists: list[list[Record]], model: Model, options: SearchOptions
) -> Iterator[Matches]:
    """Each query's matches among its records, by score."""
    pairs = ((q, r.text) for q, records in zip(queries, shortlists, strict=True) for r in records)
    results = compared(pairs, model)
    for records in shortlists:
        judged = [matched(record, next(results)) for record in records]
        judged.sort(key=lambda match: (-match.score, -(match.same or 0), match.row))
        best: dict[str | int, Match] = {}
        for match in judged:
            if _accepts(match, options):
                best.setdefault(answer_of(match, options.group_by), match)
        matches = Matches(list(best.values())[: options.k])
        matches.rejected = judged[0] if judged and not matches else None
        yield matches


def _accepts(match: Match, options: SearchOptions) -> bool:
    if options.threshold is not None:
        return (match.same or 0) >= options.threshold
    return match.verdict == "same" or not options.filters

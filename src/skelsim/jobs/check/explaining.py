"""What is shown of a sentence: its verdict, its evidence, and the words that differ."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from skelsim.jobs.check.evidence import Alignment, Window
from skelsim.jobs.check.reading import pattern
from skelsim.jobs.check.results import BETWEEN_QUOTES, Check, CheckedSentence, Quote
from skelsim.jobs.check.signals import Signals
from skelsim.jobs.check.statements import Statement
from skelsim.results import Reason
from skelsim.runtime.clues import Kinship
from skelsim.text.analysis import Text

_MOST_REASONS = 8
# Evidence that lacks more than this share of a sentence is about something else: it can't deny it.
_ABOUT_IT_TO = 0.4
# The kind of difference that each signal shows. The first that holds names it.
_KINDS = dict.fromkeys(("we deny", "we govern", "they deny", "they govern", "negation"), "negation")
_KINDS |= {"value": "number", "opposite": "antonym", "turned": "roles", "name": "entity"}


class Difference(NamedTuple):
    """Runs of words, the evidence's and the claim's. clashes: the evidence says otherwise there."""

    kind: str
    a: list[str]
    b: list[str]
    clashes: bool = False


class Finding(NamedTuple):
    """A sentence, its support, its evidence, and what differs: nothing, if it is supported."""

    claim: Statement
    support: float
    evidence: list[Statement]
    differences: list[Difference]


def differences(
    aligned: Alignment, signals: Signals, rows: list[int], is_denied: bool = False
) -> Iterable[Difference]:
    """What is wrong with these terms of the claim: one difference for each kind, or each value."""
    lacking = np.average(1 - aligned.held[:, aligned.evidence].max(1), weights=aligned.weights)
    groups: dict[tuple[str, int], list[int]] = {}
    for row in rows:
        kind = next((kind for name, kind in _KINDS.items() if signals[name][row] > 0.5), "content")
        value = aligned.claim.extents[0, row] if kind == "number" else -1
        groups.setdefault((kind, value), []).append(row)
    for (kind, _), own in list(groups.items())[:_MOST_REASONS]:
        ousted = [signals["rival"][row] for row in own if signals["rival's lead"][row] > 0]
        if kind == "antonym":
            opposed = (aligned.kinships[own] & Kinship.OPPOSITE.value).any(0)
            ousted = np.flatnonzero(opposed & aligned.in_evidence & aligned.unused).tolist()
        a, b = quoted(aligned.window, ousted), quoted(aligned.claim, own)
        if kind == "negation":
            stated = aligned.window.statements[aligned.window.owners[aligned.links[own[0]]]]
            a, b = stated.denials(), aligned.statement.denials()
        is_opposed = kind == "antonym" or (kind == "negation" and aligned.found[own].any())
        is_opposed = (is_opposed or is_denied) and lacking <= _ABOUT_IT_TO
        yield Difference(kind, a, b, bool(is_opposed or signals["overruled"][own].any()))


def quoted(window: Window, terms: Iterable[int]) -> list[str]:
    """The terms as they are written: each value whole, and neighbours as one run."""
    runs: list[list[int]] = []
    for first, last in sorted({tuple(window.extents[:, term]) for term in terms}):
        (number, start), (_, end) = window.places[first], window.places[last]
        if runs and runs[-1][0] == number and runs[-1][2] == start - 1:
            runs[-1][2] = end
        else:
            runs.append([number, start, end])
    texts = [(window.statements[number].text, start, end) for number, start, end in runs]
    return [text.text[text.spans[start][0] : text.spans[end][1]] for text, start, end in texts]


def whole_claim(findings: Iterable[Finding], passages: list[str], skipped: list[str]) -> Check:
    sentences = tuple(_sentence(found, passages) for found in findings)
    verdicts = [sentence.verdict for sentence in sentences] or ["unsupported"]
    worst = min(verdicts, key=["contradicted", "unsupported", "supported"].index)
    support = min((sentence.support for sentence in sentences), default=0.0)
    share = verdicts.count("supported") / len(verdicts)
    return Check(support, worst, sentences, share, tuple(skipped))


def _sentence(found: Finding, passages: list[str]) -> CheckedSentence:
    text = found.claim.quotes[0].text
    quotes = _joined([quote for own in found.evidence for quote in own.quotes], passages)
    shown = BETWEEN_QUOTES.join(quote.text for quote in quotes)
    reasons = tuple(
        Reason(kind, " … ".join(a), " … ".join(b), _located(a, shown), _located(b, text))
        for kind, a, b, _ in found.differences
    )
    clashes = any(difference.clashes for difference in found.differences)
    verdict = "contradicted" if clashes else "unsupported" if reasons else "supported"
    holding = tuple(dict.fromkeys(quote.passage for quote in quotes))
    # "[2]" and "passage 2" count from 1.
    cited = re.findall(r"\d+", " ".join(pattern("cited_numbers").findall(text)))
    miscited = len(passages) > 1 and bool(cited) and all(int(n) - 1 not in holding for n in cited)
    start = quotes[0].start or 0
    return CheckedSentence(
        text, verdict, found.support, shown, reasons, start, quotes, holding, miscited
    )


def _joined(quotes: Sequence[Quote], passages: list[str]) -> tuple[Quote, ...]:
    """In the source's order, with neighbours as one."""
    earliest, *rest = sorted(dict.fromkeys(quotes), key=lambda own: (own.passage, own.start or 0))
    joined = [earliest]
    for quote in rest:
        last, text = joined[-1], passages[quote.passage]
        start, first = last.start, quote.start
        in_one_text = last.passage == quote.passage and start is not None and first is not None
        if in_one_text and not text[(start or 0) + len(last.text) : first].strip():
            joined[-1] = Quote(text[start : (first or 0) + len(quote.text)], last.passage, start)
        else:
            joined.append(quote)
    return tuple(joined)


def _located(runs: Sequence[str], text: str) -> tuple[int, ...]:
    """The positions at which the text first has each run of words."""
    keys, found = Text(text).keys, set[int]()
    for run in (Text(run).keys for run in runs):
        starts = (at for at in range(len(keys)) if keys[at : at + len(run)] == run)
        if (start := next(starts, None)) is not None:
            found.update(range(start, start + len(run)))
    return tuple(sorted(found))

"""Marks in the texts' own words."""

from collections.abc import Sequence

from skelsim.model.outcome import Mark
from skelsim.results import Reason
from skelsim.text.analysis import Text
from skelsim.text.words import runs


def reasons(marks: Sequence[Mark], text_a: Text, text_b: Text) -> tuple[Reason, ...]:
    """A Reason for each mark. One that reads like an earlier one only adds its words to that."""
    found: dict[tuple[str, str], Reason] = {}
    for kind, a, b in marks:
        quotes = _quoted(text_a, a), _quoted(text_b, b)
        if kind == "roles" and a and b and quotes[0].lower() == quotes[1].lower():
            # The words kept their order, so what lies between them made the difference.
            quotes = _quote(text_a, a[0], a[-1]), _quote(text_b, b[0], b[-1])
        if twin := found.get(quotes):
            kind, a, b = twin.kind, sorted({*twin.words_a, *a}), sorted({*twin.words_b, *b})
        found[quotes] = Reason(kind, *quotes, tuple(a), tuple(b))
    return tuple(found.values())


def _quoted(text: Text, words: Sequence[int]) -> str:
    return " … ".join([_quote(text, run.start, run.stop - 1) for run in runs(words)])


def _quote(text: Text, first: int, last: int) -> str:
    """A contraction is two words to the network, and is quoted whole."""
    string, spans = text.text, text.spans
    start, end = spans[first][0], spans[last][1]
    if first and string[start] in "nN" and string[start - 1 : start].isalpha():
        start = spans[first - 1][0]
    if string[end : end + 1] in ("n", "N") and string[end - 1].isalpha():
        end = spans[last + 1][1]
    return " ".join(string[start:end].split())

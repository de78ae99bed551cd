"""What an LLM writes around its claims: thinking, Markdown, LaTeX and mentions of the source."""

import re
from functools import cache

from skelsim.text.lexicon import LEXICON
from skelsim.text.sentences import LIST_LABEL

_IS_LATEX = re.compile(r"\\(?:[dt]?frac|boxed|sqrt|text|math[rb]|times|cdot|circ|pi\b|[(\[%$])")
_MARKDOWN = re.compile(
    r"\[([^\[\]]*)\]\([^()\s]*\) | (?<!\w)[*_]{1,3}(?=[^\s*_]) | (?<=[^\s*_])[*_]{1,3}(?!\w)"
    r"| `+ | ^>\s | <br\s?/?>",
    re.VERBOSE,
)
# Before a number, it would be read as a minus.
_DASH = re.compile(r"(?<=[^\W\d]{2})(?: - | ?(?:--|—) ?| – )(?=[\d$£€])")


def words(name: str) -> frozenset[str]:
    return LEXICON.words(f"check.{name}")


@cache
def pattern(name: str) -> re.Pattern[str]:
    """The lexicon's pattern, or any of its patterns, under that name."""
    entry = LEXICON.entry(f"check.{name}")
    whole = entry if isinstance(entry, str) else "|".join(entry)
    for short, long in LEXICON.entry("check.shorthands").items():
        whole = whole.replace(short, long)
    return re.compile(whole, re.VERBOSE | re.IGNORECASE | re.MULTILINE)


def thinking(answer: str) -> str:
    """The "<think>…</think>" that opens a reasoning model's answer; "" if there is none."""
    return found[0] if (found := pattern("thinking").match(answer)) else ""


def unmarked(text: str) -> str:
    """A sentence without its list label, its Markdown and its LaTeX."""
    if _IS_LATEX.search(text):
        for command, plain in LEXICON.entry("check.latex"):
            text = re.sub(command, plain, text)
    text = _DASH.sub(", ", " ".join(_MARKDOWN.sub(r"\1", text).split()))
    label = LIST_LABEL.match(text)
    # "(B) is right", "J. Smith" and "(555) 123-4567" open with no label.
    return text[label.end() + 1 :] if label and not re.search(r"[A-Z]|\d{3}", label[0]) else text


def claimed(text: str) -> str:
    """What a sentence says, without its marks, its citations and "according to the passage"."""
    return pattern("frames").sub("", unmarked(pattern("citations").sub("", text))).strip(" ,")


def cited_passages(text: str) -> set[int]:
    """The passages that a sentence cites as "[2]" or "passage 2", counted from 0."""
    lists = " ".join(pattern("cited_numbers").findall(text))
    return {int(number) - 1 for number in re.findall(r"\d+", lists)}

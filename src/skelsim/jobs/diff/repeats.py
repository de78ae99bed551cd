"""One entry for an edit that runs through the document: a renumbering, or a renamed term."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from skelsim.jobs.diff.entries import Change, Segment
from skelsim.results import Reason
from skelsim.text.analysis import Text

_LEAST_SENTENCES = 3
_TERM = re.compile(r"[^\W\d]+(?:[ .&'’-][^\W\d]+){0,4}")
# With more of the old term left than this share of the renamed ones, each edit was its own choice.
_MOST_LEFT = 0.25


def gathered(changes: Sequence[Change], new_text: str) -> list[Change]:
    """The changes, with the repeats of one edit as the occurrences of an entry at the first."""
    entries = dict(enumerate(changes))
    words = re.findall(r"\w+", new_text)

    @cache
    def phrases(length: int) -> Counter[str]:
        return Counter(" ".join(words[i : i + length]) for i in range(len(words)))

    def gather(indices: list[int], entry: Change) -> None:
        occurrences = tuple(map(entries.pop, indices))
        tracked = occurrences[0].tracked and all(change.tracked for change in occurrences)
        entries[indices[0]] = replace(entry, occurrences=occurrences, tracked=tracked)

    renumbered = [index for index, change in entries.items() if change.about == "numbering"]
    if len(renumbered) > 1:
        gather(renumbered, changes[renumbered[0]])
    # "User" may stay in a text whose "User Account" is now "Personal Account".
    for with_next_word in (False, True):
        repeats = defaultdict(list)
        for index, change in entries.items():
            if terms := _only_renaming(change, with_next_word):
                repeats[_key(*terms)].append((index, terms))
        for found in (found for found in repeats.values() if len(found) >= _LEAST_SENTENCES):
            indices, spellings = [index for index, _ in found], [terms for _, terms in found]
            old, new = min(spellings, key=lambda terms: len(terms[0]))
            term = re.findall(r"\w+", old)
            left = sum(phrases(len(term))[" ".join(term) + ending] for ending in ("", "s"))
            if left <= _MOST_LEFT * len(found):
                gather(indices, _term([changes[index] for index in indices], old, new, left))
    return [entries[index] for index in sorted(entries)]


def _only_renaming(change: Change, with_next_word: bool) -> tuple[str, str] | None:
    """The old and the new term, if nothing else differs."""
    has_other_cause = any(not (reason.words_a or reason.words_b) for reason in change.reasons)
    if change.about != "text" or change.moved or has_other_cause:
        return None
    found, texts = [], {"removed": "", "added": ""}
    for segment in (*change.segments, Segment("kept", "")):
        if segment.kind != "kept":
            texts[segment.kind] = segment.text
        elif any(texts.values()):
            following = re.match(r"\s*\w+", segment.text) if with_next_word else None
            old, new = (text + (following[0] if following else "") for text in texts.values())
            found.append((old.strip(), new.strip()))
            texts = dict.fromkeys(texts, "")
    is_term = all(_TERM.fullmatch(term) and Text(term).content for terms in found for term in terms)
    return found[0] if is_term and len({_key(*terms) for terms in found}) == 1 else None


def _key(old: str, new: str) -> tuple[str, ...]:
    """The same for both terms in the plural or the possessive."""
    return tuple(re.sub(r"['’]?s$", "", term.lower()) for term in (old, new))


def _term(occurrences: Sequence[Change], old: str, new: str, left: int) -> Change:
    """The occurrence that the model doubts most speaks for all."""
    worst = min(occurrences, key=lambda change: change.same or 0)
    sides = old, new, occurrences[0].old_at, occurrences[0].new_at
    words = Segment("removed", old), Segment("added", new)
    reason = Reason("term", old, f"{new}, but for {left} more" if left else new)
    return Change(worst.kind, *sides, words, same=worst.same, reasons=(reason,), about="term")

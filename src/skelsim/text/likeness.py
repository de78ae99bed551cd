"""Ways in which two words that differ may be one word, or its reverse, going by their letters."""

from collections.abc import Sequence

FUNCTION_WORDS = frozenset(
    "a an the of to in on at by for from with and or as is are was were be been it its this that "
    "i you he she we they my your his her our their me us do does did has have had not no if so "
    "but am will can".split()
)
_REVERSING = ("un", "de", "dis", "non", "in", "im", "il", "ir", "anti", "mis", "ab", "counter")
# What a scanner takes for each other.
_MISREADINGS = {frozenset(pair.split()) for pair in ("rn m", "cl d", "vv w", "li h", "nn m")}
_MOST_PARTS = 6


def is_slip(a: str, b: str) -> bool:
    """Whether the two differ by one letter that is added, changed, moved or misread."""
    start, shorter = 0, min(len(a), len(b))
    while start < shorter and a[start] == b[start]:
        start += 1
    a, b = a[start:], b[start:]
    while a and b and a[-1] == b[-1]:
        a, b = a[:-1], b[:-1]
    if max(len(a), len(b)) <= 1:
        return True
    return (len(a) == 2 and a == b[::-1]) or frozenset((a, b)) in _MISREADINGS


def unreversed(key: str) -> tuple[str, ...]:
    """What the word would be without a prefix that may reverse it: "lock" for "unlock"."""
    if not key.startswith(_REVERSING):
        return ()
    stems = (key[len(prefix) :] for prefix in _REVERSING if key.startswith(prefix))
    return tuple(stem for stem in stems if len(stem) > 2)


def written_apart(key: str, others: Sequence[str]) -> range | None:
    """Where `others` has the word in several parts, as "log in" or "log-in" has "login"."""
    for start, first in enumerate(others):
        if first == key or not key.startswith(first):
            continue
        joined = ""
        for end, part in enumerate(others[start : start + _MOST_PARTS], start + 1):
            joined += "" if part in ("-", "_", ".") else part
            if joined == key:
                return range(start, end)
    return None


def written_out(key: str, others: Sequence[str]) -> range | None:
    """Where `others` has words whose initials are the word. Function words may be passed over."""
    for start, first in enumerate(others):
        if first[0] != key[0] or (first in FUNCTION_WORDS and len(key) < 4):
            continue
        found = 1
        for end, word in enumerate(others[start + 1 :], start + 2):
            is_last = found == len(key) - 1
            if word[0] == key[found] and not (is_last and word in FUNCTION_WORDS):
                found += 1
            elif word != "-" and word not in ("of", "and", "for", "the"):
                break
            if found == len(key):
                return range(start, end)
    return None

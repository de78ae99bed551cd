"""What the terminal view and the HTML report share: sections, labels and safe text."""

import json
from collections import Counter

from skelsim.jobs.diff.changes import Change, Diff, Segment
from skelsim.text.terminal import printable

_KINDS = ("changed", "added", "removed", "reworded", "moved")
_TITLES = ("Changes of meaning", "Links", "Reworded", "Moved")


def sections(diff: Diff) -> dict[str, list[Change]]:
    """The changes under their titles, those of meaning first. Empty sections are left out."""
    found: dict[str, list[Change]] = {title: [] for title in _TITLES}
    meaning, links, reworded, moved = found.values()
    for change in diff.changes:
        if change.changes_meaning:
            (links if change.is_link else meaning).append(change)
        else:
            (reworded if change.kind == "reworded" else moved).append(change)
    return {title: changes for title, changes in found.items() if changes}


def summary(diff: Diff) -> str:
    """Such as "2 changed, 1 added, 3 reworded"."""
    counts = Counter(change.kind for change in diff.changes)
    return ", ".join(f"{counts[kind]} {kind}" for kind in _KINDS if counts[kind]) or "No changes"


def whereabouts(change: Change) -> str:
    """Where it stands now, or stood if it was removed; and where it came from."""
    if change.moved:
        return f"{change.new_at} (was {change.old_at})"
    return str(change.new_at or f"was {change.old_at}")


def reason_lines(change: Change) -> list[str]:
    """Each reason, and how many are left out."""
    more = [f"and {change.more_reasons} more"] if change.more_reasons else []
    return [*map(str, change.reasons), *more]


def around(text: str) -> tuple[str, str, str]:
    """The space before, what to mark, and the space after. A space alone is itself marked."""
    return text.partition(text.strip() or text)


def visible(segment: Segment) -> str:
    """Its text, safe to show. An edit's invisible characters are spelled out, as JSON does."""
    if segment.kind == "kept":
        return printable(segment.text)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in segment.text)

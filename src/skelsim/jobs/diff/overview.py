"""What the outputs share: sections, labels and safe text."""

import json
from collections import Counter
from collections.abc import Sequence

from skelsim.jobs.diff.entries import Change, Segment, Unread
from skelsim.text.terminal import storable

_KINDS = ("changed", "added", "removed", "reworded", "moved")
_TITLES = ("Changes of meaning", "Links", "Reworded", "Moved", "Front matter")
_ENDS = 15


def sections(changes: Sequence[Change]) -> dict[str, dict[int, Change]]:
    """The changes, by their indices, under their titles. Empty sections are left out."""
    found: dict[str, dict[int, Change]] = {title: {} for title in _TITLES}
    meaning, links, reworded, moved, front_matter = found.values()
    for index, change in enumerate(changes):
        if all(at.heading == "Front matter" for at in (change.old_at, change.new_at) if at):
            front_matter[index] = change
        elif change.changes_meaning:
            (links if change.about == "link" else meaning)[index] = change
        else:
            (reworded if change.kind == "reworded" else moved)[index] = change
    return {title: section for title, section in found.items() if section}


def summary(changes: Sequence[Change], unread: Sequence[Unread]) -> str:
    """Such as "2 changed, 1 added, 3 reworded; 1 not tracked"."""
    counts = Counter(change.kind for change in changes)
    kinds = ", ".join(f"{counts[kind]} {kind}" for kind in _KINDS if counts[kind])
    untracked = sum(change.tracked is False for change in changes)
    remarks = [f"{untracked} not tracked"] if untracked else []
    remarks += [f"{len(unread)} not read"] if unread else []
    nothing = "No changes in what was read" if unread else "No changes"
    return "; ".join([kinds or nothing, *remarks])


def label(change: Change) -> str:
    """Such as "changed, says more", or "a picture removed"."""
    count = f"in {len(change.occurrences)} places" if change.occurrences else ""
    named = {"text": change.kind, "link": change.kind, "numbering": "renumbered", "term": "renamed"}
    tracked = {True: "was tracked", False: "was not tracked", None: None}[change.tracked]
    what = f"{named.get(change.about, f'{change.about} {change.kind}')} {count}".strip()
    return ", ".join(filter(None, [what, change.direction, tracked]))


def whereabouts(entry: Change | Unread) -> str:
    """Where it stands now, or stood if it was removed; and where it came from."""
    if isinstance(entry, Change) and entry.moved:
        return f"{entry.new_at} (was {entry.old_at})"
    return str(entry.new_at or (str(entry.old_at) and f"was {entry.old_at}"))


def unread_line(part: Unread) -> str:
    """Such as "a scanned page, page 4: it may differ"."""
    verdict = "it may differ" if part.may_differ else "the same in both versions"
    return f"{', '.join(filter(None, [part.what, whereabouts(part)]))}: {verdict}"


def reason_lines(change: Change) -> list[str]:
    more = [f"and {change.more_reasons} more"] if change.more_reasons else []
    return [*map(str, change.reasons), *more]


def around(text: str) -> tuple[str, str, str]:
    """The space before, what to mark, and the space after. A space alone is itself marked."""
    return text.partition(text.strip() or text)


def visible(kind: str, text: str) -> str:
    """A segment's text, safe to show. An edit's invisible characters are spelled out as in JSON."""
    if kind == "kept":
        return storable(text)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def shortened(change: Change) -> Sequence[Segment]:
    """Its segments. Of a long passage that only moved, the words at each end are enough."""
    words = change.segments[0].text.split(" ") if len(change.segments) == 1 else []
    if not change.moved or len(words) <= 3 * _ENDS:
        return change.segments
    return [Segment("kept", " ".join([*words[:_ENDS], "…", *words[-_ENDS:]]))]

"""A diff in the terminal. Users' words go in as Text, so they are never read as markup."""

from rich.console import Console
from rich.text import Text

from skelsim.jobs.diff.changes import Change, Diff
from skelsim.jobs.diff.overview import around, reason_lines, sections, summary, visible, whereabouts
from skelsim.text.terminal import printable

_COLOURS = {
    "changed": "yellow",
    "added": "green",
    "removed": "red",
    "reworded": "blue",
    "moved": "blue",
}
# As in `git diff --word-diff`. They stay beside the colours, which not everyone tells apart.
_BRACKETS = {"removed": ("[-", "-]"), "added": ("{+", "+}")}
_INDENT = "  "
# Of a block that only moved, this many words at each end are shown.
_ENDS = 15


def draw_diff(diff: Diff, old_name: str, new_name: str) -> None:
    """Each section's changes, word by word, and then the counts."""
    console = Console(highlight=False)
    lines = [Text(printable(f"{old_name} → {new_name}"), "bold")]
    for title, changes in sections(diff).items():
        lines += [Text(), Text(f"{title} ({len(changes)})", "bold underline")]
        for change in changes:
            lines += [Text(), _title(change)]
            reasons = [Text(printable(line), "dim") for line in reason_lines(change)]
            for text in (_words(change), *reasons):
                # A pipe gets whole lines, for grep.
                parts = text.wrap(console, console.width - 2) if console.is_terminal else [text]
                lines += [Text(_INDENT) + part for part in parts]
    lines += [Text(), Text(summary(diff), "bold")]
    for line in lines:
        console.print(line, soft_wrap=True)


def _title(change: Change) -> Text:
    label = f"{change.kind}, {change.direction}" if change.direction else change.kind
    place = printable(whereabouts(change))
    return Text.assemble((label, f"bold {_COLOURS[change.kind]}"), "  ", (place, "dim"))


def _words(change: Change) -> Text:
    text = Text()
    for segment in change.segments:
        words = visible(segment)
        if segment.kind == "kept":
            text.append(_shortened(words) if change.kind == "moved" else words)
            continue
        opening, closing = _BRACKETS[segment.kind]
        before, core, after = around(words)
        text.append(before).append(opening + core + closing, _COLOURS[segment.kind]).append(after)
    return text


def _shortened(text: str) -> str:
    words = text.split(" ")
    return " ".join([*words[:_ENDS], "…", *words[-_ENDS:]]) if len(words) > 3 * _ENDS else text

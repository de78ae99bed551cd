"""A diff in the terminal. Users' words go in as Text, so they are never read as markup."""

from rich.console import Console
from rich.text import Text

from skelsim.jobs.diff import overview
from skelsim.jobs.diff.entries import Change
from skelsim.jobs.diff.revision import Diff
from skelsim.text.terminal import printable

_COLOURS = {"changed": "yellow", "added": "green", "removed": "red"}
# As in `git diff --word-diff`. They stay beside the colours, which not everyone tells apart.
_MARKED = {"kept": "%s", "removed": "[-%s-]", "added": "{+%s+}"}


def draw_diff(diff: Diff, old_name: str, new_name: str) -> None:
    console = Console(highlight=False)
    lines = [Text(printable(f"{old_name} → {new_name}"), "bold")]
    if diff.unread:
        lines += [Text(), Text(f"Not read ({len(diff.unread)})", "bold underline"), Text()]
        lines += [Text(printable(overview.unread_line(part)), "yellow") for part in diff.unread]
    for title, changes in overview.sections(diff.changes).items():
        lines += [Text(), Text(f"{title} ({len(changes)})", "bold underline")]
        for change in changes.values():
            label = printable(overview.label(change)), f"bold {_COLOURS.get(change.kind, 'blue')}"
            place = printable(overview.whereabouts(change)), "dim"
            lines += [Text(), Text.assemble(label, "  ", place)]
            reasons = [Text(printable(line), "dim") for line in overview.reason_lines(change)]
            for text in (_words(change), *reasons):
                # A pipe gets whole lines, for grep.
                parts = text.wrap(console, console.width - 2) if console.is_terminal else [text]
                lines += [Text("  ") + part for part in parts]
    lines += [Text(), Text(overview.summary(diff.changes, diff.unread), "bold")]
    for line in lines:
        console.print(line, soft_wrap=True)


def _words(change: Change) -> Text:
    text = Text()
    for segment in overview.shortened(change):
        before, core, after = overview.around(overview.visible(segment.kind, segment.text))
        marked = _MARKED[segment.kind] % core
        text.append(before).append(marked, _COLOURS.get(segment.kind)).append(after)
    return text

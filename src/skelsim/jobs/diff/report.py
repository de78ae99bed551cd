"""A diff as one HTML page. It has no script, and loads nothing."""

from dataclasses import replace
from html import escape
from importlib.resources import files

from skelsim.jobs.diff.changes import Change, Diff, Location
from skelsim.jobs.diff.overview import around, reason_lines, sections, summary, visible
from skelsim.text.terminal import printable

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{old} → {new}</title>
<style>
{style}</style>
</head>
<body>
<header>
<p class="files"><span>{old}</span> → <span>{new}</span></p>
<h1>{headline}</h1>
<p class="summary">{summary}</p>
<nav>{links}</nav>
</header>
<main>
{sections}
</main>
<footer>Made by skelsim. Every edit to the text is listed. A model sorted them into changed and
reworded, and can be wrong.</footer>
</body>
</html>
"""
_TAGS = {"removed": "del", "added": "ins"}


def html_report(diff: Diff, old_name: str, new_name: str) -> str:
    """The page: each change with the old and the new text side by side."""
    links, parts = [], []
    for number, (title, changes) in enumerate(sections(diff).items()):
        label = f"{title} <b>{len(changes)}</b>"
        entries = "\n".join(map(_entry, changes))
        links.append(f'<a href="#part-{number}">{label}</a>')
        parts.append(f'<section id="part-{number}">\n<h2>{label}</h2>\n{entries}\n</section>')
    return _PAGE.format(
        old=_text(old_name),
        new=_text(new_name),
        style=files(__package__).joinpath("report.css").read_text(encoding="utf-8"),
        headline="The meaning changed" if diff.changes_meaning else "No change of meaning found",
        summary=summary(diff),
        links="".join(links),
        sections="\n".join(parts),
    )


def _entry(change: Change) -> str:
    notes = [change.direction, "moved" if change.moved and change.kind != "moved" else None]
    marks = "".join(f'<span class="note">{note}</span>' for note in notes if note)
    at = change.new_at or change.old_at
    heading = _text(at.heading or "") if at else ""
    reasons = "".join(f"<li>{_text(line)}</li>" for line in reason_lines(change))
    return (
        f'<article class="{change.kind}">\n'
        f'<h3><span class="kind">{change.kind}</span>{marks}'
        f'<span class="at">{heading}</span></h3>\n'
        f"{_side(change, 'Old', change.old_at, 'added')}\n"
        f"{_side(change, 'New', change.new_at, 'removed')}\n"
        + (f'<ul class="reasons">{reasons}</ul>\n' if reasons else "")
        + "</article>"
    )


def _side(change: Change, name: str, at: Location | None, left_out: str) -> str:
    if at is None:
        return f'<div class="side absent">Not in the {name.lower()} version</div>'
    words = []
    for segment in change.segments:
        before, core, after = around(escape(visible(segment)))
        if segment.kind != left_out:
            tag = _TAGS.get(segment.kind)
            words += [before, f"<{tag}>{core}</{tag}>" if tag else core, after]
    # The entry's title has the heading, unless the two sides have different ones.
    place = str(at if change.moved else replace(at, heading=None))
    label = f"{name}, {_text(place)}" if place else name
    return f'<div class="side"><small>{label}</small><p>{"".join(words)}</p></div>'


def _text(text: str) -> str:
    return escape(printable(text))

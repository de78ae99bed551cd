"""A diff as a workbook to work through: a row for each change."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

from skelsim.jobs.diff import overview
from skelsim.jobs.diff.entries import Change, Segment, Unread

_WIDTHS = {"No.": 6, "Change": 30, "Meaning": 14, "Place": 26, "Old": 55, "New": 55, "Reason": 36}
_INKS = {"removed": {"font_color": "#BB2D25", "font_strikeout": True}}
_INKS |= {"added": {"font_color": "#16713F", "underline": True}, "kept": {}}
# A cell holds 32,767 characters, and a row is 409 points high at most.
_LONGEST, _HIGHEST = 32_000, 409


def change_list(changes: Sequence[Change], unread: Sequence[Unread]) -> bytes:
    """What is unread comes first, and then the changes as the report lists and numbers them."""
    from xlsxwriter import Workbook

    rows: list[list[Any]] = []
    for part in unread:
        meaning = "may differ" if part.may_differ else "the same"
        reason = overview.unread_line(part)
        rows.append(["", "not read", meaning, overview.whereabouts(part), "", "", reason])
    for section in overview.sections(changes).values():
        for index, change in section.items():
            meaning = "changed" if change.changes_meaning else "the same"
            texts = ([s for s in change.segments if s.kind != k] for k in ("added", "removed"))
            about = overview.label(change), meaning, overview.whereabouts(change)
            rows.append([index + 1, *about, *texts, "; ".join(overview.reason_lines(change))])
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Changes")
        inks = {kind: book.add_format(ink) for kind, ink in _INKS.items()}
        wrapped = book.add_format({"text_wrap": True, "valign": "top", "align": "left"})
        sheet.write_row(0, 0, list(_WIDTHS), book.add_format({"bold": True, "bottom": 1}))
        for column, width in enumerate(widths := list(_WIDTHS.values())):
            sheet.set_column(column, column, width, wrapped)
        for row, (number, *cells) in enumerate(rows, 1):
            sheet.write(row, 0, number)
            lines = 0
            for column, (cell, width) in enumerate(zip(cells, widths[1:], strict=True), 1):
                words = [Segment("kept", cell)] if isinstance(cell, str) else cell
                lines = max(lines, _write_text(sheet, (row, column), words, inks) // (width - 4))
            # LibreOffice fits no row to its text.
            sheet.set_row(row, min(15 * lines + 18, _HIGHEST))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(_WIDTHS) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
    return content.getvalue()


def _write_text(sheet: Any, at: tuple[int, int], words: list[Segment], inks: dict[str, Any]) -> int:
    """Gives its length. Rich text is never taken for a formula, and needs two fragments or more."""
    parts = [(inks[each.kind], overview.visible(each.kind, each.text)) for each in words]
    whole = "".join(text for _, text in parts)
    if len(whole) > _LONGEST:
        parts = [(inks["kept"], f"{whole[:_LONGEST]}… ({len(whole) - _LONGEST:,} more characters)")]
    if len(whole) > 1:
        (ink, first), *rest = (part for part in parts if part[1])
        parts = [part for part in [(ink, first[0]), (ink, first[1:]), *rest] if part[1]]
        sheet.write_rich_string(*at, *(item for part in parts for item in part))
    elif whole:
        sheet.write_string(*at, whole)
    return len(whole)

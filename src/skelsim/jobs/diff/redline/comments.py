"""The redline's comments: the reason for each change of meaning, beside its words."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any

from docx.oxml.ns import qn

from skelsim.jobs.diff import overview
from skelsim.jobs.diff.entries import Change, Unread
from skelsim.jobs.diff.pairing import Pairing
from skelsim.jobs.diff.redline.merging import AUTHOR, PARAGRAPH, make

_Paragraphs = tuple[Sequence[Any], Sequence[Any]]


def add_comments(
    word: Any,
    changes: Sequence[Change],
    unread: Sequence[Unread],
    pairing: Pairing,
    paragraphs: _Paragraphs,
) -> None:
    """paragraphs: for each block of each version, its paragraph in the redline's body, or None."""
    remarks: list[tuple[Change | Unread, list[str]]] = []
    remarks += [(part, [f"Not read: {overview.unread_line(part)}"]) for part in unread]
    # Where some edits were tracked, a silent one is worth a look even if it only rewords.
    is_mixed = pairing.new.document.rejected is not None
    for change in changes:
        if change.changes_meaning or (is_mixed and not change.tracked):
            title = overview.label(change)
            remarks.append((change, [title[0].upper() + title[1:], *overview.reason_lines(change)]))
    comments = word.comments._comments_elm
    # LibreOffice loses a footnote whose id a comment has too.
    first_id = 100_000 + max((int(comment.get(qn("w:id"))) for comment in comments), default=0)
    layout = cache(_layout)
    opening = (word.element.xpath("(//w:p)[1]") or [word.add_paragraph()._p])[0]
    for number, (entry, lines) in enumerate(remarks, first_id):
        paragraph, quote = _anchor(entry, pairing, paragraphs)
        if not quote and isinstance(entry, Change):
            lines += [overview.whereabouts(entry), f"{entry.old or '∅'} → {entry.new or '∅'}"]
        if paragraph is None:
            paragraph = opening
        first, last = _ends(*layout(paragraph, "w:t" if entry.new_at else "w:delText"), quote)
        identity = {qn("w:id"): str(number)}
        first.addprevious(make.commentRangeStart(identity))
        last.addnext(make.r(make.commentReference(identity)))
        last.addnext(make.commentRangeEnd(identity))
        comments.append(make.comment(identity, {qn("w:author"): AUTHOR}))
        for line in filter(None, lines):
            comments[-1].add_p().add_r().add_t(overview.storable(line))


def _anchor(entry: Change | Unread, pairing: Pairing, paragraphs: _Paragraphs) -> tuple[Any, str]:
    """The paragraph of the body to comment on, and the entry's words if that has them."""
    version, own = (pairing.new, paragraphs[1]) if entry.new_at else (pairing.old, paragraphs[0])
    at = entry.new_at or entry.old_at
    for sentence in version.within(at)[:1]:
        quote = sentence.text if at and at.start < at.end else ""
        while sentence.block.anchor and own[sentence.owner] is None:
            sentence, quote = (version.before(sentence.block.anchor) or version.sentences)[0], ""
        if (paragraph := own[sentence.owner]) is not None:
            # A text box takes no comment.
            return [paragraph, *paragraph.iterancestors(PARAGRAPH)][-1], quote
    return None, ""


def _layout(paragraph: Any, tag: str) -> tuple[list[Any], list[int], str]:
    """The paragraph's children, where each starts in one version's text, and that text."""
    children = paragraph.xpath("*[not(self::w:pPr)]") or [paragraph.add_r()]
    if paragraph.xpath(
        "(w:ins | w:del)//*[self::w:drawing or self::w:pict or self::m:oMath or self::w:ffData]"
    ):
        # LibreOffice stops tracking a picture that a comment follows.
        children[0].addprevious(make.r())
        return [children[0].getprevious()], [0], ""
    texts = ["".join(text.text or "" for text in child.iter(qn(tag))) for child in children]
    return children, [0, *accumulate(map(len, texts))][:-1], "".join(texts)


def _ends(children: list[Any], starts: list[int], text: str, quote: str) -> tuple[Any, Any]:
    """The first and the last tracked change within the quote, or else of all the children."""
    start = text.find(quote[:80]) if quote else -1
    if start >= 0:
        inside = children[bisect_left(starts, start) : bisect_left(starts, start + len(quote))]
        children = [each for each in inside if each.get(qn("w:author")) == AUTHOR] or children
    return children[0], children[-1]

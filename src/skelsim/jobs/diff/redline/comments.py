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
from skelsim.jobs.diff.version import Version
from skelsim.text.terminal import storable

Entry = Change | Unread
# For each block of each version, its paragraph in the redline's body, or None.
_Homes = dict[Version, list[Any]]


def add_comments(word: Any, entries: Sequence[Entry], pairing: Pairing, homes: _Homes) -> None:
    """On what was not read, and on each change of meaning."""
    # Where some edits were tracked, a silent one is worth a look even if it only rewords.
    is_mixed = pairing.new.document.rejected is not None
    comments = word.comments._comments_elm
    # LibreOffice loses a footnote whose id a comment has too.
    first_id = 100_000 + max((int(comment.get(qn("w:id"))) for comment in comments), default=0)
    layout = cache(_layout)
    opening = (word.element.xpath("(//w:p)[1]") or [word.add_paragraph()._p])[0]
    for number, entry in enumerate(entries, first_id):
        paragraph, quote = _anchor(entry, pairing, homes) or (opening, "")
        if isinstance(entry, Unread):
            lines = [f"Not read: {overview.unread_line(entry)}"]
        elif entry.changes_meaning or (is_mixed and not entry.tracked):
            title = overview.label(entry)
            lines = [title[0].upper() + title[1:], *overview.reason_lines(entry)]
            if not quote:
                lines += [overview.whereabouts(entry), f"{entry.old or '∅'} → {entry.new or '∅'}"]
        else:
            continue
        first, last = _ends(*layout(paragraph, "w:t" if entry.new_at else "w:delText"), quote)
        identity = {qn("w:id"): str(number)}
        first.addprevious(make.commentRangeStart(identity))
        last.addnext(make.r(make.commentReference(identity)))
        last.addnext(make.commentRangeEnd(identity))
        comments.append(make.comment(identity, {qn("w:author"): AUTHOR}))
        for line in filter(None, lines):
            comments[-1].add_p().add_r().add_t(storable(line))


def _anchor(entry: Entry, pairing: Pairing, homes: _Homes) -> tuple[Any, str] | None:
    """The paragraph of the body to comment on, and the entry's words if that has them."""
    version = pairing.new if entry.new_at else pairing.old
    at, own = entry.new_at or entry.old_at, homes[version]
    for sentence in version.within(at)[:1]:
        quote = sentence.text if at and at.start < at.end else ""
        while sentence.block.anchor and own[sentence.owner] is None:
            sentence, quote = (version.before(sentence.block.anchor) or version.sentences)[0], ""
        if (paragraph := own[sentence.owner]) is not None:
            # A text box takes no comment.
            return [paragraph, *paragraph.iterancestors(PARAGRAPH)][-1], quote
    return None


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

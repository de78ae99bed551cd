"""Plain text: its lines, and the headings that its layout shows."""

import re

from skelsim.documents.document import Document, Place
from skelsim.documents.sentences import LINE, paragraph_spans

_LONGEST_HEADING = 80
_AFTER_AN_EMPTY_LINE = re.compile(r"(?:\n|\r(?!\n))[ \t]*[\r\n][ \t]*\Z")


def plain_document(text: str, name: str = "") -> Document:
    """The text as it is, so that offsets into the document are offsets into `text`."""
    headings = {}
    for start, end in paragraph_spans(text):
        paragraph = text[start:end]
        stands_apart = not start or _AFTER_AN_EMPTY_LINE.search(text[max(0, start - 80) : start])
        if re.match(r"#{1,6} ", paragraph) or (stands_apart and could_be_heading(paragraph)):
            headings[start] = paragraph.strip("# ")
    starts, places = [], []
    heading = None
    for number, line in enumerate(LINE.finditer(text), 1):
        if content := line[0].lstrip():
            starts.append(line.end() - len(content))
            heading = headings.get(starts[-1], heading)
            places.append(Place(heading, number))
    return Document(text, name, tuple(starts), tuple(places))


def could_be_heading(text: str) -> bool:
    """Whether it is one short line that starts as a title does, and ends as no sentence does."""
    return (
        0 < len(text) <= _LONGEST_HEADING
        and len(text.splitlines()) == 1
        and (text[0].isupper() or text[0].isdigit() or text[0] == "§")
        and (text[-1].isalnum() or text[-1] == ")")
        and any(character.isalpha() for character in text)
    )

"""One version of a document, cut into sentences."""

import re
from collections.abc import Sequence

from skelsim.documents import Document, sentence_spans
from skelsim.documents.limits import MAX_CHARACTERS, refuse_over
from skelsim.jobs.diff.changes import Location

# Finding the sentences that both versions share takes a bit for each pair of them.
MAX_SENTENCES = 40_000
_BULLET = re.compile(r"(?:[*•◦▪‣]|#{1,6})\s+(?=\S)|[-+–]\s+(?=[^\W\d])")
_NUMBERING = re.compile(
    r"(?:#{1,6} )?\(?(?:(\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[ivxIVX]{2,5})[.)]\s+(?=\S)"
    r"|(\d{1,3}(?:\.\d{1,3})+)\s+(?=[A-Z“\"]))"
)
_ROMAN = [
    tens + ones
    for tens in ("", "x", "xx")
    for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]


class Version:
    """A document's sentences, by their number.

    texts: each sentence, with single spaces.
    wordings: the same without its bullet or clause number, which an edit elsewhere may change.
    """

    def __init__(self, document: Document) -> None:
        refuse_over(MAX_CHARACTERS, len(document.text), "characters of text", document.name)
        self.document = document
        self.spans = sentence_spans(document.text)
        refuse_over(MAX_SENTENCES, len(self.spans), "sentences", document.name)
        self.texts = [" ".join(document.text[start:end].split()) for start, end in self.spans]
        self.wordings = _without_labels(self.texts)
        self.headings = [document.place(start).heading for start, _ in self.spans]

    def __len__(self) -> int:
        return len(self.spans)

    def text(self, sentences: range) -> str:
        """The sentences, with single spaces."""
        return " ".join(self.texts[sentences.start : sentences.stop])

    def wording(self, sentences: range) -> str:
        """`text`, without the bullet or number that it starts with."""
        first = sentences.start
        return " ".join([self.wordings[first], *self.texts[first + 1 : sentences.stop]])

    def quote(self, sentences: range) -> str | None:
        """The sentences as the document has them."""
        location = self.location(sentences)
        return self.document.text[location.start : location.end] if location else None

    def location(self, sentences: range) -> Location | None:
        if not sentences:
            return None
        start, end = self.spans[sentences[0]][0], self.spans[sentences[-1]][1]
        place = self.document.place(start)
        return Location(start, end, place.heading, place.line, place.page)


def _without_labels(texts: Sequence[str]) -> list[str]:
    """A number is a label only as part of a sequence: "J. Smith" and "1.5 GB" keep theirs."""
    matches = [_NUMBERING.match(text) for text in texts]
    labels = {match[1] or match[2] for match in matches if match}
    wordings = []
    for text, match in zip(texts, matches, strict=True):
        if match and labels.isdisjoint(_neighbours(match[1] or match[2])):
            match = None
        label = match or _BULLET.match(text)
        wordings.append(text[label.end() :] if label else text)
    return wordings


def _neighbours(label: str) -> list[str]:
    """The labels that would come just before and after it."""
    if label[0].isdigit():
        parent, dot, last = label.rpartition(".")
        siblings = [f"{parent}{dot}{int(last) + step}" for step in (-1, 1)]
        return [*siblings, parent] if last == "1" else siblings
    found = [chr(ord(label) + step) for step in (-1, 1)] if len(label) == 1 else []
    if label.lower() in _ROMAN:
        position = _ROMAN.index(label.lower())
        numerals = _ROMAN[position - 1 : position + 2 : 2]
        found += [numeral.upper() if label.isupper() else numeral for numeral in numerals]
    return found

"""Opening a document, whatever its format."""

import os
from pathlib import Path

from skelsim.documents import limits
from skelsim.documents.document import Document
from skelsim.documents.plain import plain_document
from skelsim.errors import InputError, require_extra
from skelsim.text.decoding import declared_encoding, decoded
from skelsim.text.lexicon import LEXICON


def read_document(path: str | os.PathLike[str], *, encoding: str | None = None) -> Document:
    """Read a text, Markdown, HTML, Word or PDF file.

    Args:
        path: The file. One with an unknown suffix is read as plain text.
        encoding: Of a text, Markdown or HTML file, if it is not UTF-8 and doesn't say.

    Returns:
        Its text without markup, the place of each part, and an account of all else.

    Raises:
        InputError: The file is missing, damaged, scanned, in another format or too large.
        MissingExtraError: It is a Word file or a PDF, and the `documents` extra is not installed.

    Examples:
        >>> document = read_document("examples/terms-old.md")
        >>> document.place(document.text.index("30 days"))
        Place(heading='Payment', line=5, page=None)
    """
    name = os.fspath(path)
    try:
        # In one go, so that a pipe such as `<(git show v1:terms.md)` will do.
        with Path(name).open("rb") as file:
            content = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"can't read {name}: {error.strerror}.") from error
    limits.refuse_over(limits.MAX_BYTES, len(content), "bytes", name)
    try:
        with limits.no_collections():
            return _parsed(content, name, encoding)
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to read.") from None


def _parsed(content: bytes, name: str, encoding: str | None) -> Document:
    kind = _format(content, name)
    if advice := LEXICON.entry("documents.refused").get(kind):
        raise InputError(f"{name} is {advice}.")
    if kind == "pdf":
        require_extra("documents", "pypdfium2")
        from skelsim.documents.pdf.file import pdf_document

        return pdf_document(content, name)
    if kind == "word":
        require_extra("documents", "lxml")
        from skelsim.documents.word.file import word_document

        return word_document(content, name)
    if kind == "html":
        from skelsim.documents.markup.html import html_document

        encoding = encoding or declared_encoding(content)
        return html_document(_text(content, name, encoding, limits.MAX_MARKUP_CHARACTERS), name)
    text = _text(content, name, encoding, limits.MAX_CHARACTERS)
    limits.refuse_over(limits.MAX_LINES, text.count("\n"), "lines", name)
    if kind == "markdown":
        from skelsim.documents.markup.markdown import markdown_document

        return markdown_document(text, name)
    return plain_document(text, name)


def _format(content: bytes, name: str) -> str:
    """By the first bytes where they tell, and else by the suffix."""
    for kind, signature in LEXICON.entry("documents.signatures").items():
        if content.startswith(signature.encode("latin-1")):
            return kind
    is_html = content[:64].lstrip().lower().startswith((b"<!doctype html", b"<html"))
    suffix = Path(name).suffix.lower().removeprefix(".")
    return LEXICON.entry("documents.suffixes").get(suffix, "html" if is_html else "plain")


def _text(content: bytes, name: str, encoding: str | None, limit: int) -> str:
    limits.refuse_over(limit, len(content) // 4 - 1, "characters", name)
    text = decoded(content, name, encoding)
    limits.refuse_over(limit, len(text), "characters", name)
    if "\0" in text:
        raise InputError(
            f"{name} is not text: it has NUL characters. "
            "Give a text, Markdown, HTML, docx or PDF file."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")

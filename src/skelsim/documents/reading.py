"""Opening a document, whatever its format."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skelsim.documents.document import Document, assemble
from skelsim.documents.limits import MAX_BYTES, MAX_CHARACTERS, MAX_MARKUP_CHARACTERS, refuse_over
from skelsim.documents.markup import html_paragraphs, markdown_paragraphs
from skelsim.documents.plain import plain_document
from skelsim.errors import InputError, require_extra
from skelsim.tables.source import Source

_FORMATS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".docx": "word",
    ".pdf": "pdf",
}
_SIGNATURES = {b"%PDF-": "pdf", b"PK\x03\x04": "word"}
_HTML_OPENINGS = (b"<!doctype html", b"<html")
_UNREAD = {
    b"{\\rtf": "an RTF file. Save it as docx",
    b"\xd0\xcf\x11\xe0": "an old or a password-protected Office file. Save it as docx, unprotected",
}


def read_document(path: str | os.PathLike[str], *, encoding: str | None = None) -> Document:
    """Read a text, Markdown, HTML, Word (docx) or PDF file.

    Args:
        path: The file. One with an unknown suffix is read as plain text.
        encoding: Of a text, Markdown or HTML file, if it is not UTF-8, UTF-16 or Windows-1252.

    Returns:
        Its text without markup, which knows the heading and the line or page of each part.

    Raises:
        InputError: The file is missing, damaged, scanned, in another format or too large.
        MissingExtraError: It is a Word file or a PDF, and the `documents` extra is not installed.

    Example:
        >>> document = read_document("examples/terms-old.md")
        >>> document.place(document.text.index("30 days"))
        Place(heading='Payment', line=5, page=None)
    """
    name = os.fspath(path)
    with _regular_file(Path(path), name) as file:
        document = _read(Source(file, name, encoding))
    refuse_over(MAX_CHARACTERS, len(document.text), "characters of text", name)
    return document


def _read(source: Source) -> Document:
    match _format(source):
        case "pdf":
            require_extra("documents", "pypdfium2")
            from skelsim.documents.pdf import pdf_paragraphs

            paragraphs = pdf_paragraphs(source.path, source.name)
        case "word":
            require_extra("documents", "docx")
            from skelsim.documents.word import word_paragraphs

            paragraphs = word_paragraphs(source.path, source.name)
        case "html":
            paragraphs = html_paragraphs(_text(source, MAX_MARKUP_CHARACTERS))
        case "markdown":
            paragraphs = markdown_paragraphs(_text(source, MAX_CHARACTERS), source.name)
        case _:
            return plain_document(_text(source, MAX_CHARACTERS), source.name)
    return assemble(paragraphs, source.name)


def _format(source: Source) -> str:
    """By the first bytes where they tell, and else by the suffix."""
    with source.bytes() as file:
        head = file.read(64)
    if not head:
        return "plain"
    for signature, advice in _UNREAD.items():
        if head.startswith(signature):
            raise InputError(f"{source.name} is {advice}.")
    for signature, name in _SIGNATURES.items():
        if head.startswith(signature):
            return name
    unnamed = "html" if head.lstrip().lower().startswith(_HTML_OPENINGS) else "plain"
    return _FORMATS.get(Path(source.name.lower().removesuffix(".gz")).suffix, unnamed)


def _text(source: Source, limit: int) -> str:
    with source.text() as file:
        text = file.read(limit + 1)
    refuse_over(limit, len(text), "characters", source.name)
    if "\0" in text:
        raise InputError(
            f"{source.name} is not text: it has NUL characters. "
            "Give a text, Markdown, HTML, docx or PDF file."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def _regular_file(path: Path, name: str) -> Iterator[Path]:
    """The file itself, or a copy of a pipe such as `<(git show v1:terms.md)`."""
    try:
        content = None
        if path.is_file():
            size = path.stat().st_size
        else:
            with path.open("rb") as pipe:
                content = pipe.read(MAX_BYTES + 1)
            size = len(content)
    except OSError as error:
        raise InputError(f"can't read {name}: {error.strerror}.") from error
    refuse_over(MAX_BYTES, size, "bytes", name)
    if content is None:
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "document")
        copy.write_bytes(content)
        yield copy

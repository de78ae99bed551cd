"""Opening a document, whatever its format."""

import math
import os
from pathlib import Path

from skelsim.documents.document import Document, assemble
from skelsim.documents.markup import html_paragraphs, markdown_paragraphs
from skelsim.documents.plain import plain_document
from skelsim.errors import InputError

# In order of preference. With more code pages, Western files are taken for Baltic or Turkish.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]


def read_document(path: str | os.PathLike[str], *, encoding: str | None = None) -> Document:
    """Read a text, Markdown or HTML file."""
    path = Path(path)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}.") from error
    from charset_normalizer import from_bytes

    matches = from_bytes(
        content, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=math.inf
    )
    if not matches:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252.")
    text = str(matches.best()).replace("\r\n", "\n")
    if path.suffix.lower() in (".md", ".markdown"):
        return assemble(markdown_paragraphs(text), str(path))
    if path.suffix.lower() in (".html", ".htm"):
        return assemble(html_paragraphs(text), str(path))
    return plain_document(text, str(path))

"""How large a document may be."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from skelsim.errors import InputError

# Of text without markup: about 330,000 words.
MAX_CHARACTERS = 2_000_000
# Of HTML, and of the XML in a Word file, which are mostly tags.
MAX_MARKUP_CHARACTERS = 30_000_000
# Of a file, and of what a Word file unpacks to. Pictures count.
MAX_BYTES = 200_000_000
MAX_PAGES = 2_000
# Characters. Each shape on a page is tried against each of its words.
MAX_ON_A_PAGE = 50_000
# Paragraphs, list items, lines of code and cells that have words.
MAX_BLOCKS = 40_000
# Of a text or Markdown file.
MAX_LINES = 150_000
MAX_COLUMNS = 1_000
# Of HTML, and four times as many of the XML in a Word file.
MAX_TAGS = 500_000
# Of HTML's tags and Word's fields.
MAX_DEPTH = 200


def refuse_over(limit: int, count: int, unit: str, name: str) -> None:
    if count > limit:
        raise InputError(f"{name} has more than {limit:,} {unit}, which is the limit. Split it up.")


@contextmanager
def no_collections() -> Iterator[None]:
    """While many lasting objects are made, the collector would only walk them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

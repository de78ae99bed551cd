"""Bytes to text."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO

from skelsim.errors import InputError, warn

_READ = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
# Told apart only to be refused: many code pages look like these two, and a wrong one is garbage.
_REFUSED = ["cp1251", "gb18030"]


def decoded(content: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file that messages call `name`, in the encoding given or else detected."""
    encoding = encoding or detected_encoding(io.BytesIO(content), name)
    with as_text(io.BytesIO(content), name, encoding) as text:
        return text.read()


def detected_encoding(file: IO[bytes], name: str) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252; any other is an error."""
    # ASCII says nothing of the encoding, and would drown the few accents of an English file.
    blocks = (block for block in iter(partial(file.read, 1 << 16), b"") if not block.isascii())
    pieces = (block[start : start + 32] for block in blocks for start in range(0, len(block), 32))
    beyond_ascii = b"".join(islice((piece for piece in pieces if not piece.isascii()), 65))
    if not beyond_ascii:
        return "utf-8"
    import chardet

    # A lone £ or à is Western, though it would pass for a Russian word of one letter.
    possible = _READ + _REFUSED if re.search(rb"[\x81-\x83\xa1-\xff]{2}", beyond_ascii) else _READ
    found = chardet.detect(
        beyond_ascii, max_bytes=2048, include_encodings=possible, compat_names=False
    )["encoding"]
    if found not in _READ:
        raise _undecodable(name, "is not text in UTF-8, UTF-16 or Windows-1252")
    if found == "cp1252" and re.search(rb"\xc3[\xa0-\xbf]|\xe2\x80[\x90-\xa6]", beyond_ascii):
        warn(f"{name} mixes UTF-8 with another encoding, so some letters are wrong: Ã© for é.")
    return found


@contextmanager
def as_text(file: IO[bytes], name: str, encoding: str) -> Iterator[IO[str]]:
    """The file as text, with its own line ends and without a byte-order mark."""
    try:
        "a".encode(encoding)
    except LookupError:
        raise InputError(f'there is no encoding "{encoding}". Try utf-8, cp1251 or gbk.') from None
    try:
        with io.TextIOWrapper(file, encoding, newline="") as text:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20]
        raise _undecodable(name, f"is not {encoding} throughout, near {near!r}") from error
    except UnicodeError as error:
        raise _undecodable(name, f"can't be read as {encoding}: {error}") from error


def _undecodable(name: str, problem: str) -> InputError:
    return InputError(
        f"{name} {problem}. Save it as UTF-8, or name its encoding with --encoding, "
        "such as cp1251 or gbk."
    )

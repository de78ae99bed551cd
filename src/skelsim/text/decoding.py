"""Bytes to text. Nothing is guessed: a few accents in English text fit a dozen code pages."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from skelsim.errors import InputError

# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = {
    "utf-8": (codecs.BOM_UTF8,),
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
_CHARSET = re.compile(
    rb"""<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w:.-]+)""", re.I
)


def decoded(content: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file that messages call `name`."""
    with as_text(io.BytesIO(content), name, encoding) as text:
        return text.read()


def _encoding_of(file: IO[bytes], stated: str | None) -> str:
    """What the file's byte-order mark says; else the encoding that was stated; else UTF-8."""
    try:
        "a".encode(stated or "utf-8")
    except (LookupError, UnicodeError):
        raise InputError(f'there is no encoding "{stated}". Try cp1252, cp1251 or gbk.') from None
    start = file.read(4)
    file.seek(0)
    for encoding, marks in _MARKS.items():
        if start.startswith(marks):
            return encoding
    # One flag holds for all of a job's files, and Western text is never valid UTF-8 by chance.
    if stated and codecs.lookup(stated).name == "cp1252":
        with suppress(UnicodeDecodeError):
            for _ in codecs.iterdecode(iter(lambda: file.read(1 << 20), b""), "utf-8"):
                pass
            return "utf-8"
    return stated or "utf-8"


def declared_encoding(page: bytes) -> str | None:
    """What a web page says it is in. One that says UTF-16 in ASCII is not in it."""
    import webencodings

    declared = _CHARSET.search(page[:4096])
    found = declared and webencodings.lookup(declared[1].decode())
    return found.codec_info.name if found and not found.name.startswith("utf-16") else None


@contextmanager
def as_text(file: IO[bytes], name: str, stated: str | None) -> Iterator[io.TextIOWrapper]:
    """The file as text, with its own line ends and without a byte-order mark."""
    encoding = _encoding_of(file, stated)
    file.seek(0)
    try:
        with io.TextIOWrapper(file, encoding, newline="") as text:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20].decode("cp1252", "replace")
        raise InputError(
            f'{name} is not {encoding} text. If "{" ".join(near.split())}" reads right, give '
            "--encoding cp1252; if not, name its own, such as cp1250, cp1251 or gbk. "
            'Or save it as UTF-8, which Excel calls "CSV UTF-8".'
        ) from error
    except UnicodeError as error:
        raise InputError(f"{name} is not {encoding}: {error}. Give another --encoding.") from error

"""A file's bytes and its text, which can be read more than once."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import filterfalse, islice
from pathlib import Path
from typing import IO, Any

from skelsim.errors import InputError

_READ = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
# Told apart only to be refused: many code pages look like these two, and a wrong one is garbage.
_REFUSED = ["cp1251", "gb18030"]


@dataclass
class Source:
    """The file at `path`, which messages call `name`."""

    path: Path
    name: str
    stated_encoding: str | None = None

    @contextmanager
    def bytes(self) -> Iterator[Any]:
        """The content, unpacked if it is gzip."""
        try:
            with self.path.open("rb") as file:
                yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self.name} is a damaged gzip file: {error}.") from error
        except OSError as error:
            raise InputError(f"can't read {self.name}: {error.strerror}.") from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The content as text, with its own line ends and without a byte-order mark."""
        encoding = self.stated_encoding or self._detected_encoding
        try:
            "a".encode(encoding)
        except LookupError:
            raise self._undecodable(f'can\'t be read: there is no encoding "{encoding}"') from None
        try:
            with self.bytes() as file, io.TextIOWrapper(file, encoding, newline="") as text:
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
        except UnicodeDecodeError as error:
            near = error.object[max(error.start - 20, 0) : error.end + 20]
            raise self._undecodable(f"is not {encoding} throughout, near {near!r}") from error
        except UnicodeError as error:
            raise self._undecodable(f"can't be read as {encoding}: {error}") from error

    @cached_property
    def _detected_encoding(self) -> str:
        # ASCII says nothing of the encoding, and would drown the few accents of an English file.
        with self.bytes() as file:
            pieces = filterfalse(bytes.isascii, iter(partial(file.read, 32), b""))
            beyond_ascii = b"".join(islice(pieces, 65))
        if not beyond_ascii:
            return "utf-8"
        import chardet

        found = chardet.detect(
            beyond_ascii, max_bytes=2048, include_encodings=_READ + _REFUSED, compat_names=False
        )["encoding"]
        if found not in _READ:
            raise self._undecodable("is not text in UTF-8, UTF-16 or Windows-1252")
        return found

    def _undecodable(self, problem: str) -> InputError:
        return InputError(
            f"{self.name} {problem}. Save it as UTF-8, or name its encoding with --encoding, "
            "such as cp1251 or gbk."
        )

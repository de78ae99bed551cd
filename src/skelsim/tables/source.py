"""A file's bytes and its text, which can be read more than once."""

import gzip
import io
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from skelsim.errors import InputError

_BLOCK = 1 << 16
# In order of preference. With more code pages, Western files are taken for Baltic or Turkish.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]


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
        encoding = self._encoding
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
    def _encoding(self) -> str:
        if self.stated_encoding:
            try:
                "a".encode(self.stated_encoding)
            except LookupError:
                raise InputError(
                    f'there is no encoding "{self.stated_encoding}". Try utf-8, cp1251 or gbk.'
                ) from None
            return self.stated_encoding
        sample = self._first_block_beyond_ascii()
        if not sample:
            return "utf_8"
        from charset_normalizer import from_bytes

        matches = from_bytes(
            sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        )
        if not matches:
            raise self._undecodable("is not text in UTF-8, UTF-16 or Windows-1252")
        return min((match.encoding for match in matches), key=_ENCODINGS.index)

    def _first_block_beyond_ascii(self) -> Any:
        with self.bytes() as file:
            while (block := file.read(_BLOCK)) and block.isascii():
                pass
            # Don't end inside a character; steps of four suit UTF-16 and UTF-32 too.
            pieces = [block]
            while not pieces[-1][-1:].isascii():
                pieces.append(file.read(4))
        return b"".join(pieces)

    def _undecodable(self, problem: str) -> InputError:
        return InputError(
            f"{self.name} {problem}. Save it as UTF-8, or name its encoding with --encoding."
        )

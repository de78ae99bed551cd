"""A file that is read pass after pass. It must not change meanwhile, nor be lost to the output."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import IO, Any

from skelsim.errors import InputError
from skelsim.tables.table import MAX_LINE, Row, Table
from skelsim.text.decoding import as_text

_MAX_DOCUMENT = 200_000_000  # characters in a JSON or HTML file
_ROWS_BETWEEN_CHECKS = 256
_at_risk: list[tuple[os.stat_result, str]] = []


@dataclass
class Source:
    """The file at `path`, which messages call `name`, and what its user says of it."""

    path: Path
    name: str
    encoding: str | None = None
    sheet: str | None = None
    header: bool | None = None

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
        with self.bytes() as file, as_text(file, self.name, self.encoding) as text:
            self.encoding = text.encoding  # Finding it again could take a pass over the file.
            yield text

    def lines(self) -> Iterator[str]:
        """The lines, with their ends. One that is too long is refused before it is in memory."""
        with self.text() as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 2), ""), 1):
                if len(line) > MAX_LINE and len(line.rstrip("\r\n")) > MAX_LINE:
                    raise InputError(
                        f"{self.name}: line {number} has over {MAX_LINE:,} characters, the limit. "
                        "Shorten it, or leave it out."
                    )
                yield line

    def document(self) -> str:
        """The whole text, for a format that can't be streamed. It is measured first."""
        with self.text() as text:
            sizes = accumulate(map(len, iter(partial(text.read, 1 << 20), "")))
            if any(size > _MAX_DOCUMENT for size in sizes):
                raise InputError(
                    f"{self.name} has over {_MAX_DOCUMENT:,} characters, the limit for a file "
                    "that is held in memory. Save it as CSV, JSON Lines or Parquet."
                )
        with self.text() as text:
            return text.read()

    def watched(self, read: Callable[["Source"], Table]) -> Table:
        """The table that `read` gives. Its rows end in an error once the file has changed."""
        opened = self._state()

        def check() -> None:
            if self._state() != opened:
                raise InputError(
                    f"{self.name} was changed or replaced while it was being read. "
                    "Run this again, on a copy if it keeps changing."
                )

        def rows() -> Iterator[Row]:
            try:
                for count, row in enumerate(table, 1):
                    # Before the last row too, since a caller that has all rows may ask no further.
                    if count % _ROWS_BETWEEN_CHECKS == 1 or count >= table.total:
                        check()
                    yield row
            except Exception:
                check()
                raise
            check()

        table = read(self)
        check()
        return replace(table, rows=rows)

    def _state(self) -> tuple[int, int, int] | None:
        with suppress(OSError):
            found = self.path.stat()
            return found.st_ino, found.st_size, found.st_mtime_ns
        return None


def protect(path: Path, lost: str, until: ExitStack) -> None:
    """Keep an open table's file from being replaced, which would lose what `lost` names."""
    _at_risk.append(risk := (path.stat(), lost))
    until.callback(_at_risk.remove, risk)


def check_not_protected(target: Path) -> None:
    """Refuse to write over a protected file, under whatever name or link."""
    for file, lost in _at_risk.copy():
        if target.exists() and os.path.samestat(file, target.stat()):
            raise InputError(
                f"{target} is the input, and writing over it would lose {lost}. "
                "Choose another name for the output."
            )

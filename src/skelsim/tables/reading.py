"""Open a user's file, pipe or folder with the reader that suits it."""

import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from skelsim.errors import InputError, require_extra, warn
from skelsim.tables.formats.html_tables import read_html
from skelsim.tables.formats.json_files import read_json
from skelsim.tables.formats.separated import read_separated
from skelsim.tables.formats.workbooks import read_workbook
from skelsim.tables.source import Source, protect
from skelsim.tables.table import Row, Table
from skelsim.text.decoding import declared_encoding

_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[\[{"])')
_PAGE_START = re.compile(rb"<(!doctype html|html|table)\b", re.I)
_PDF_MAIL_AND_IMAGES = (b"%PDF-", b"MIME-Version:", b"\x89PNG", b"\xff\xd8\xff")
_BZIP2_XZ_ZSTD_AND_ARROW = (b"BZh9", b"\xfd7zXZ", b"(\xb5/\xfd", b"ARROW1")
_PART = re.compile(r".*\.(parquet|(csv|tsv|jsonl|ndjson)(\.gz)?)", re.I)


def open_table(
    source: str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
) -> Table:
    """Open a table, for use in a `with` block. A text file is read through once, to check it.

    Args:
        source: A file, a folder of files, or "-" for standard input.
        sheet: A spreadsheet's sheet. None takes the likeliest.
        encoding: A text file's encoding. None is UTF-8, or what a byte-order mark says.
        header: Whether the first row names the columns. None finds out.

    Raises:
        InputError: The file is missing, damaged or not a table.

    Examples:
        >>> with open_table("examples/pairs.csv") as table:
        ...     table.total
        12
    """

    def read(path: Path, name: str, lost: str | None = None) -> Table:
        table = Source(path, name, encoding, sheet, header).watched(_read)
        if lost := lost or table.lost:
            protect(path, lost, resources)
        return table

    path = Path(source)
    try:
        with ExitStack() as resources:
            if str(source) == "-":
                table = read(_copy(sys.stdin.buffer, "input", resources), "standard input")
            elif path.is_dir():
                parts = [read(part, str(part), "a part of the folder") for part in _parts(path)]
                table = _joined(str(path), parts)
            elif path.is_file():
                table = read(path, str(path))
            else:
                with path.open("rb") as pipe:
                    table = read(_copy(pipe, path.name, resources), str(path))
            return replace(table, resources=resources.pop_all())
    except FileNotFoundError:
        raise InputError(f"there is no file {source}.") from None
    except OSError as error:
        raise InputError(f"can't read {source}: {error.strerror}.") from error


def _copy(pipe: IO[bytes], name: str, resources: ExitStack) -> Path:
    """A file with the pipe's content, since readers go over it more than once."""
    path = Path(resources.enter_context(TemporaryDirectory()), name)
    with path.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return path


def _read(source: Source) -> Table:
    name, sheet = source.name, source.sheet
    suffix = Path(source.path.name.lower().removesuffix(".gz")).suffix
    with source.bytes() as file:
        start = file.read(4096)
    if not start:
        raise InputError(f"{name} is empty.")
    if _is_markup(start, suffix):
        if sheet is not None:
            raise InputError(f'{name} is HTML or XML inside, and has no sheet "{sheet}".')
        return read_html(replace(source, encoding=source.encoding or declared_encoding(start)))
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or suffix in (".xlsx", ".ods"):
        return read_workbook(source)
    if sheet is not None:
        raise InputError(f'{name} is not a spreadsheet, so it has no sheet "{sheet}".')
    if start.startswith(b"PAR1\x15") or suffix == ".parquet":
        require_extra("parquet", "pyarrow")
        from skelsim.tables.formats.parquet import read_parquet

        return read_parquet(source)
    if start.startswith(_PDF_MAIL_AND_IMAGES + _BZIP2_XZ_ZSTD_AND_ARROW):
        raise InputError(
            f"{name} is not a table. Give a CSV, TSV, xlsx, JSON, JSON Lines, Parquet or "
            "plain text file."
        )
    if suffix not in (".csv", ".tsv", ".txt"):
        with source.text() as text:
            if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text.read(256)):
                return read_json(source, one_a_line=suffix in (".jsonl", ".ndjson"))
    return read_separated(source, suffix)


def _is_markup(start: bytes, suffix: str) -> bool:
    # Without its zeros and its byte-order mark, UTF-16 starts as UTF-8 does.
    start = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if suffix in (".xls", ".xlsx", ".htm", ".html", ".xml"):
        return start.startswith(b"<")
    return suffix != ".txt" and bool(_PAGE_START.match(start))


def _parts(folder: Path) -> list[Path]:
    """The folder's tables, in name order. Hidden and empty files are skipped."""
    shown = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_", "~")))
    tables = [path for path in shown if _PART.fullmatch(path.name) and path.is_file()]
    paths = [path for path in tables if path.stat().st_size]
    if not paths:
        raise InputError(f"the folder {folder} has no .parquet, .csv, .tsv or .jsonl files.")
    if others := sorted(set(shown) - set(tables)):
        more = f" and {len(others) - 1:,} more" if len(others) > 1 else ""
        warn(
            f"{folder}: leaving out {others[0].name}{more}. Only Parquet, CSV, TSV and JSON Lines "
            "files are read, and no subfolders."
        )
    return paths


def _joined(name: str, parts: list[Table]) -> Table:
    """The parts as one table, in the first one's order of columns, its rows numbered from 1."""
    first, columns = parts[0], list(parts[0].columns)
    orders = []
    for part in parts:
        if sorted(part.columns) != sorted(columns):
            raise InputError(
                f"{part.name} has the columns {', '.join(part.columns)}, but {first.name} has "
                f"{', '.join(columns)}. The files of a folder need the same columns."
            )
        places = defaultdict(list)
        for place, column in enumerate(part.columns):
            places[column].append(place)
        orders.append([places[column].pop(0) for column in columns])
        for at, place in enumerate(orders[-1]):
            types = [getattr(own, "arrow_type", None) for own in (columns[at], part.columns[place])]
            if types[0] != types[1]:
                columns[at] = str(columns[at])  # the writer finds a common type

    def rows() -> Iterator[Row]:
        numbers = count(1)
        for part, order in zip(parts, orders, strict=True):
            for _, cells in part:
                yield Row(next(numbers), [cells[place] for place in order])

    return Table(name, columns, sum(part.total for part in parts), rows)

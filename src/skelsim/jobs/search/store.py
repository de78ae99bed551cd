"""The index folder, laid out as docs/guide/search.md says.

A writer only makes new files, or appends past the ends that the manifest gives, and then swaps
the manifest in one step. So a reader needs no lock, and a killed writer leaves the old index.
"""

import json
import mmap
import os
import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from skelsim.config import first_problem
from skelsim.errors import StorageError
from skelsim.jobs.nearest import Vectors, open_graph

INDEX_FORMAT = 1
MANIFEST = "index.json"
_LOCK = "index.lock"
_OURS = re.compile(r"[0-9a-f]{12}\.(rows|ends|vectors|graph|part)")
_END = struct.Struct("<QI")  # where a row's line ends, and the line's CRC-32
_REBUILD = "Restore the index from a copy, or build it again."

_Stem = Annotated[str, Field(pattern="^[0-9a-f]{12}$")]


class _File(BaseModel):
    stem: _Stem
    crc32: int


class Header(BaseModel):
    """What an index was encoded with, and the columns of its rows."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str
    fingerprint: str
    dimensions: int = Field(gt=0)
    columns: list[str]


class _Manifest(Header):
    format: int
    rows: int = Field(ge=0)
    stem: _Stem
    vectors: _File
    graph: _File | None


class Stored:
    """An index as it was when it was opened, memory-mapped. Later writes don't affect it."""

    def __init__(self, folder: Path, manifest: _Manifest) -> None:
        self.folder, self.location, self.manifest = folder, folder.resolve(), manifest
        self._ends = self._map(f"{manifest.stem}.ends", manifest.rows * _END.size)
        self.size = self._end(manifest.rows - 1)[0]
        self._lines = self._map(f"{manifest.stem}.rows", self.size)
        self.graph = manifest.graph and self._checked(manifest.graph, "graph")
        unlinked, layout = self._checked(manifest.vectors, "vectors"), _layout(manifest.dimensions)
        damaged = len(unlinked) % layout.itemsize
        self._unlinked = np.frombuffer(b"" if damaged else unlinked, layout)
        if damaged or self._unlinked["row"].max(initial=-1) >= manifest.rows:
            raise _damage(folder / MANIFEST, "its sizes don't fit the vectors")

    def __getstate__(self) -> dict[str, Any]:
        mapped = {name: part for name, part in vars(self).items() if isinstance(part, mmap.mmap)}
        return vars(self) | {name: bytes(part) for name, part in mapped.items()}

    def line(self, row: int) -> bytes:
        """A row as it was written."""
        if row >= self.manifest.rows:
            raise _damage(self.folder / MANIFEST, "it counts fewer rows than there are")
        end, checksum = self._end(row)
        line = self._lines[self._end(row - 1)[0] : end]
        if not line or zlib.crc32(line) != checksum:
            stem = self.manifest.stem
            cause = f"row {row + 1} doesn't have the checksum in {stem}.ends"
            raise _damage(self.folder / f"{stem}.rows", cause)
        return line

    def lines(self) -> Iterator[bytes]:
        return map(self.line, range(self.manifest.rows))

    def vectors(self, threads: int, *, growing: bool = False) -> Vectors:
        """The vectors. Only `growing` ones, whose graph is a copy in memory, can be linked."""
        graph = self.graph and open_graph(self.graph, self.manifest.dimensions, growing=growing)
        vectors = Vectors(threads, graph)
        vectors.add(self._unlinked["row"], self._unlinked["vector"])
        return vectors

    def _end(self, row: int) -> tuple[int, ...]:
        return _END.unpack_from(self._ends, row * _END.size) if row >= 0 else (0, 0)

    def _map(self, name: str, least: int = 0) -> Any:
        with (self.folder / name).open("rb") as file:
            if (size := os.fstat(file.fileno()).st_size) < least:
                raise _damage(self.folder / name, f"it has {size:,} bytes and needs {least:,}")
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if size else b""

    def _checked(self, file: _File, kind: str) -> Any:
        content = self._map(name := f"{file.stem}.{kind}")
        if zlib.crc32(content) != file.crc32:
            raise _damage(self.folder / name, f"its checksum is not the one in {MANIFEST}")
        return content


def read_index(folder: Path) -> Stored:
    """Open an index, and refuse one that is damaged or from a later release."""
    while True:
        manifest = _read_manifest(folder / MANIFEST)
        try:
            return Stored(folder, manifest)
        except OSError as error:
            # Otherwise, a writer has just put new files in place of these.
            if _read_manifest(folder / MANIFEST) == manifest:
                raise StorageError(
                    f"can't read the index's {error.filename}: {error.strerror}. {_REBUILD}"
                ) from None


def is_index(folder: Path) -> bool:
    """Whether `folder` holds an index, even a damaged or unfinished one."""
    return folder.is_dir() and any(_OURS.fullmatch(path.name) for path in folder.iterdir())


def check_folder(folder: Path) -> None:
    """Refuse a place where saving an index would mix it with other files."""
    empty = folder.is_dir() and all(path.name == _LOCK for path in folder.iterdir())
    if folder.exists() and not empty and not is_index(folder):
        raise StorageError(f"{folder} exists and is not an index. Choose a new or empty folder.")


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Be the folder's only writer, after waiting for any other."""
    from filelock import FileLock

    try:
        check_folder(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK):
            yield
    except OSError as error:
        raise StorageError(f"can't write the index {folder}: {error.strerror}.") from error


def write_index(
    folder: Path, header: Header, lines: Iterable[bytes], vectors: Vectors, onto: Stored | None
) -> Stored:
    """Inside `writing`: put `lines` after those of `onto`, the folder's index, or in its place.

    `vectors` are those of all rows.
    """
    fresh = os.urandom(6).hex()
    stem, rows, size = (
        (onto.manifest.stem, onto.manifest.rows, onto.size) if onto else (fresh, 0, 0)
    )
    with (
        _from(folder / f"{stem}.rows", size) as lines_file,
        _from(folder / f"{stem}.ends", rows * _END.size) as ends_file,
    ):
        for line in lines:
            rows, size = rows + 1, size + lines_file.write(line)
            ends_file.write(_END.pack(size, zlib.crc32(line)))

    def put(kind: str, content: Any) -> _File:
        with _from(folder / f"{fresh}.{kind}", 0) as file:
            file.write(content)
        return _File(stem=fresh, crc32=zlib.crc32(content))

    graph = onto.manifest.graph if onto else None
    if vectors.graph is not None and (graph is None or vectors.grown):
        graph = put("graph", vectors.graph.save())
    blocks = (np.rec.fromarrays(block, _layout(header.dimensions)) for block in vectors.blocks)
    manifest = _Manifest(
        **dict(header),
        format=INDEX_FORMAT,
        rows=rows,
        stem=stem,
        vectors=put("vectors", b"".join(block.tobytes() for block in blocks)),
        graph=graph,
    )
    put("part", manifest.model_dump_json(indent=2).encode() + b"\n")
    (folder / f"{fresh}.part").replace(folder / MANIFEST)
    _remove_unused(folder, manifest)
    return Stored(folder, manifest)


def _layout(dimensions: int) -> np.dtype:
    return np.dtype([("row", "<i8"), ("vector", "<f4", (dimensions,))])


@contextmanager
def _from(path: Path, position: int) -> Iterator[IO[bytes]]:
    """Write from `position` on, over whatever a killed writer left there, through to the disk."""
    with path.open("r+b" if path.exists() else "wb") as file:
        file.seek(position)
        yield file
        file.flush()
        os.fsync(file.fileno())


def _remove_unused(folder: Path, manifest: _Manifest) -> None:
    used = {f"{manifest.stem}.rows", f"{manifest.stem}.ends", f"{manifest.vectors.stem}.vectors"}
    if manifest.graph:
        used.add(f"{manifest.graph.stem}.graph")
    for path in folder.iterdir():
        if _OURS.fullmatch(path.name) and path.name not in used:
            # Windows refuses while a reader has the file mapped; the next write tries again.
            with suppress(PermissionError):
                path.unlink()


def _read_manifest(path: Path) -> _Manifest:
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise StorageError(
            f"there is no index in {path.parent}: can't read {path}: {error.strerror}."
        ) from None
    except ValueError as error:
        raise _damage(path, f"it is not JSON ({error})") from None
    version = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > INDEX_FORMAT:
        raise StorageError(
            f"{path} is in format {version}, and this release reads up to {INDEX_FORMAT}. "
            "Upgrade skelsim."
        )
    try:
        return _Manifest.model_validate(stored)
    except ValidationError as error:
        raise _damage(path, first_problem(error)) from None


def _damage(path: Path, cause: str) -> StorageError:
    return StorageError(f"{path} is damaged: {cause}. {_REBUILD}")

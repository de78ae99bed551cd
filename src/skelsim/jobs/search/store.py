"""The index folder, laid out as docs/guide/search.md says.

A writer only makes new files, or appends past the ends that the manifest gives, and then swaps
the manifest in one step. So a reader needs no lock, and a killed writer leaves the old index.
"""

import os
import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Literal

import numpy as np
from pydantic import BaseModel, Field

from skelsim.errors import StorageError
from skelsim.model import Model
from skelsim.runtime.folder import read_versioned

INDEX_FORMAT = 2
MANIFEST = "index.json"
DELETED = b"[null,{}]\n"
_LOCK = "index.lock"
_OURS = re.compile(r"[0-9a-f]{12}\.(rows|ends|vectors|graph|part)")
_END = struct.Struct("<QI")  # where a row's line ends, and the line's CRC-32
_REBUILD = "Restore the index from a copy, or build it again."

# Some rows' lines, and their vectors as in `Stored`.
Block = tuple[Iterable[bytes], np.ndarray]


class Manifest(BaseModel):
    """What an index was encoded with, the columns of its rows, and how far its files count."""

    model: str
    fingerprint: str
    dimensions: int = Field(gt=0)
    columns: list[str]
    # Stays the same while rows are added and deleted, and so tells one index from another.
    identity: str = ""
    format: int
    rows: int = Field(ge=0)
    stem: str = Field(pattern="^[0-9a-f]{12}$")
    vectors_crc32: int = 0


class Stored:
    """An index as it was when it was opened, memory-mapped. Later writes don't affect it.

    vectors: for each row, codes times a scale, which is 0 with no text, and -1 if deleted. A change
        to them stays in memory. Those of format 1 are not read, but made anew.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest, self.rows = folder, manifest, manifest.rows
        self._ends = self._mapped("ends", self.rows * _END.size)
        self._lines = self._mapped("rows", self._end(self.rows - 1)[0])
        layout = np.dtype([("codes", "i1", (manifest.dimensions,)), ("scale", "<f4")])
        size = self.rows * layout.itemsize if manifest.format == INDEX_FORMAT else 0
        self.vectors = self._mapped("vectors", size, "c").view(layout)
        if zlib.crc32(self.vectors.data) != manifest.vectors_crc32:
            raise _damage(self._path("vectors"), f"its checksum is not the one in {MANIFEST}")

    def line(self, row: int) -> bytes:
        """A row as it was written."""
        end, checksum = self._end(row)
        line = self._lines[self._end(row - 1)[0] : end].tobytes()
        if not line or zlib.crc32(line) != checksum:
            cause = f"row {row + 1} doesn't have the checksum in {self._path('ends').name}"
            raise _damage(self._path("rows"), cause)
        return line

    def lines(self) -> Iterator[bytes]:
        return map(self.line, range(self.rows))

    def continues(self, earlier: "Stored") -> bool:
        """False for another index, and for a copy of this one from before some of those rows."""
        return self.manifest.identity == earlier.manifest.identity and self.rows >= earlier.rows

    def extended(self, blocks: Iterable[Block], **changes: object) -> "Stored":
        """Inside `writing`: make this, with more rows and a changed manifest, the folder's."""
        rows, size, checksum = self.rows, self._lines.size, self.manifest.vectors_crc32
        with (
            _from(self._path("rows"), size) as lines_file,
            _from(self._path("ends"), self._ends.size) as ends_file,
            _from(self._path("vectors"), self.vectors.nbytes) as vectors_file,
        ):
            for lines, vectors in blocks:
                for line in lines:
                    rows, size = rows + 1, size + lines_file.write(line)
                    ends_file.write(_END.pack(size, zlib.crc32(line)))
                vectors_file.write(vectors.data)
                checksum = zlib.crc32(vectors.data, checksum)
        manifest = self.manifest.model_copy(update=dict(changes, rows=rows, vectors_crc32=checksum))
        with _from(draft := self.folder / f"{os.urandom(6).hex()}.part", 0) as file:
            file.write(manifest.model_dump_json(indent=2).encode() + b"\n")
        draft.replace(self.folder / MANIFEST)
        for path in self.folder.iterdir():
            if _OURS.fullmatch(path.name) and path.stem != manifest.stem:
                # Windows refuses while a reader has the file mapped; the next write tries again.
                with suppress(PermissionError):
                    path.unlink()
        return Stored(self.folder, manifest)

    def _path(self, kind: str) -> Path:
        return self.folder / f"{self.manifest.stem}.{kind}"

    def _end(self, row: int) -> tuple[int, ...]:
        return _END.unpack_from(self._ends.data, row * _END.size) if row >= 0 else (0, 0)

    def _mapped(self, kind: str, size: int, mode: Literal["r", "c"] = "r") -> np.ndarray:
        if not size:
            return np.zeros(0, np.uint8)
        if (found := self._path(kind).stat().st_size) < size:
            raise _damage(self._path(kind), f"it has {found:,} bytes and needs {size:,}")
        return np.asarray(np.memmap(self._path(kind), mode=mode, shape=size))


def new_index(model: Model, folder: Path = Path()) -> Stored:
    """One with no rows, and as yet no files."""
    manifest = Manifest(
        model=model.name,
        fingerprint=model.fingerprint,
        dimensions=model.encode([]).shape[1],
        columns=[],
        identity=os.urandom(16).hex(),
        format=INDEX_FORMAT,
        rows=0,
        stem=os.urandom(6).hex(),
    )
    return Stored(folder, manifest)


def read_index(folder: Path) -> Stored:
    """Open an index, and refuse one that is damaged or from a later release."""
    if not os.access(path := folder / MANIFEST, os.R_OK):
        raise StorageError(f"there is no index in {folder}: it has no readable {MANIFEST}.")
    manifest = read_versioned(Manifest, path, INDEX_FORMAT, _REBUILD)
    try:
        return Stored(folder.resolve(), manifest)
    except OSError as error:
        if read_versioned(Manifest, path, INDEX_FORMAT, _REBUILD) != manifest:
            return read_index(folder)  # A writer has just put new files in place of these.
        raise StorageError(f"can't read {error.filename}: {error.strerror}. {_REBUILD}") from None


def is_index(folder: Path) -> bool:
    """Whether `folder` holds an index, even a damaged or unfinished one."""
    return folder.is_dir() and any(_OURS.fullmatch(path.name) for path in folder.iterdir())


def check_folder(folder: Path, *, overwrite: bool = True) -> None:
    """Refuse a place where saving an index would mix it with other files, or replace another."""
    empty = folder.is_dir() and all(path.name == _LOCK for path in folder.iterdir())
    if folder.exists() and not empty and not is_index(folder):
        raise StorageError(f"{folder} exists and is not an index. Choose a new or empty folder.")
    if not overwrite and (folder / MANIFEST).exists():
        raise StorageError(
            f"{folder} holds another index. Add to it with --add, or replace it with --overwrite. "
            "In Python: Index.load and add, or save with overwrite=True."
        )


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


@contextmanager
def _from(path: Path, position: int) -> Iterator[IO[bytes]]:
    """Write from `position` on, over whatever a killed writer left there, through to the disk."""
    with path.open("r+b" if path.exists() else "wb") as file:
        file.seek(position)
        yield file
        file.flush()
        os.fsync(file.fileno())


def _damage(path: Path, cause: str) -> StorageError:
    return StorageError(f"{path} is damaged: {cause}. {_REBUILD}")

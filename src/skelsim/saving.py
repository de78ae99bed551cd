"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from skelsim.errors import InputError


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A new file that takes the place of `path` once it is complete."""
    final = path.resolve()
    draft = final.with_name(_draft_name(final, os.urandom(6).hex()))
    try:
        if not final.parent.is_dir():
            raise InputError(f"can't write {path}: there is no folder {path.parent}.")
        if final.exists() and not (final.is_file() and os.access(final, os.W_OK)):
            raise InputError(f"can't write {path}: it is a folder, or not a writable file.")
        file = draft.open("xb")
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}.") from error
    try:
        with file:
            if final.exists():
                shutil.copymode(final, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(final)
    finally:
        draft.unlink(missing_ok=True)


def save_bytes(path: Path, content: bytes) -> None:
    """`whole_file`, for content that is already in memory."""
    with whole_file(path) as file:
        file.write(content)


def remove_drafts(path: Path) -> None:
    """Delete what killed writers of `path` left beside it."""
    for draft in path.parent.glob(_draft_name(path, "*")):
        draft.unlink()


def _draft_name(path: Path, mark: str) -> str:
    return f".{path.name[:40]}.{mark}.part"

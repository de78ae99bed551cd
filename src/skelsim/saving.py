"""Writing a file whole or not at all."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from skelsim.errors import InputError

if sys.platform != "win32":
    import fcntl

_DRAFTS = f".?*.{'[0-9a-f]' * 12}.part"
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A new file that takes the place of `path` once it is complete."""
    final, file = Path(os.path.realpath(path)), None  # `resolve` raises for a loop of links
    try:
        check_writable(path)
        remove_drafts(final)
        with _draft_of(final) as (draft, file):
            with file:
                if final.exists():
                    shutil.copymode(final, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            _put_in_place(draft, final)
    except OSError as error:
        # Once the draft is open, any other error may be the caller's own.
        if file is None or error.errno in NO_ROOM:
            raise InputError(f"can't write {path}: {error.strerror}.") from error
        raise


def save_bytes(path: Path, content: bytes) -> None:
    with whole_file(path) as file:
        file.write(content)


def remove_drafts(path: Path) -> None:
    """Delete what killed writers left in the folder of `path`. Running writers keep theirs."""
    for draft in filter(Path.is_file, path.parent.glob(_DRAFTS)):
        with suppress(OSError):
            if sys.platform != "win32":
                with draft.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    draft.unlink()
            # Windows deletes no open file, and a writer renames its draft as soon as it closes.
            elif time.time() - draft.stat().st_mtime > 60:
                draft.unlink()


def check_writable(path: Path) -> None:
    if not Path(os.path.realpath(path)).parent.is_dir():
        raise InputError(f"can't write {path}: there is no folder {path.parent}.")
    if not path.exists():
        return
    if not (path.is_file() and os.access(path, os.W_OK)):
        raise InputError(f"can't write {path}: it is a folder, or not a writable file.")
    try:
        path.open("ab").close()
    except PermissionError as error:
        raise InputError(
            f"can't write {path}: another program, such as Excel, has it open. "
            "Close it there, or choose another name."
        ) from error


@contextmanager
def _draft_of(final: Path) -> Iterator[tuple[Path, IO[bytes]]]:
    """A hidden file beside `final`, which is locked for as long as this process needs it."""
    while True:
        draft = final.with_name(f".{final.name[:40]}.{os.urandom(6).hex()}.part")
        with draft.open("xb") as file, ExitStack() as stack:
            stack.callback(draft.unlink, missing_ok=True)
            stack.callback(file.close)
            if sys.platform != "win32":
                lock = os.dup(file.fileno())  # It outlasts the file's closing.
                stack.callback(os.close, lock)
                with suppress(OSError):  # Where there are no locks, no draft is ever removed.
                    fcntl.flock(lock, fcntl.LOCK_EX)
            if draft.exists():  # Another writer may have removed it before it was locked.
                yield draft, file
                return


def _put_in_place(draft: Path, final: Path) -> None:
    try:
        draft.replace(final)
    except OSError as error:
        others = (final.with_name(f"new{number}-{final.name}") for number in count(1))
        kept = draft.replace(next(other for other in others if not other.exists()))
        raise InputError(
            f"can't replace {final}, which another program may have open: {error.strerror}. "
            f"The result is in {kept.name}, beside it."
        ) from error

"""What surrounds every command: the console's encoding, warnings, errors and the exit status."""

import atexit
import codecs
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any, NoReturn

from skelsim.errors import SkelsimError, SkelsimWarning
from skelsim.saving import NO_ROOM
from skelsim.text.terminal import printable

_STAND_INS = {"→": "->", "∅": "(none)", "≠": "x", "─": "-"}


@contextmanager
def command_line() -> Iterator[None]:
    """Run a command so that what goes wrong is one line on standard error, and no traceback."""
    # A service may start the command with either one closed.
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    sys.stderr = sys.stderr or io.StringIO()
    codecs.register_error("skelsim.stand_ins", _stand_ins)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="skelsim.stand_ins")
    try:
        with warnings.catch_warnings(), ExitStack() as afterwards:
            show_once = cache(partial(_tell, "warning"))
            warnings.simplefilter("always", SkelsimWarning)
            warnings.showwarning = lambda message, *_: show_once(str(message))
            # `kill` is to unwind the stack, as Ctrl-C does, so that no temporary file stays.
            before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            afterwards.callback(signal.signal, signal.SIGTERM, before or signal.SIG_DFL)
            afterwards.callback(gc.set_threshold, *gc.get_threshold())
            # Jobs make many objects and few cycles, and each full collection visits every row.
            gc.set_threshold(50_000)
            atexit.register(gc.freeze)
            # Left to themselves, NumPy's new threads would spin on the cores that load the model.
            os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
            if sys.stdout:
                afterwards.callback(sys.stdout.flush)
            yield
    except SkelsimError as error:
        _fail(str(error), 2)
    except OSError as error:
        try:
            if sys.stdout:
                sys.stdout.flush()
        except OSError:  # Standard output has failed, and Python would try it again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # The reader, such as `head`, has left.
            sys.exit(1)
        if error.errno in NO_ROOM:
            _fail(f"can't write the output: {error.strerror}.", 2)
        if error.filename:
            _fail(f"can't use {error.filename}: {error.strerror}.", 2)
        _fail(str(error), 1)
    except MemoryError:
        _fail("the memory ran out. Split the input, or use a machine with more.", 1)


def _tell(kind: str, message: str) -> None:
    print(f"{kind}: {printable(message, lines=True)}", file=sys.stderr)


def _fail(message: str, status: int) -> NoReturn:
    _tell("error", message)
    sys.exit(status)


def _stand_ins(error: Any) -> tuple[str, int]:
    """Spell out the characters that the console lacks."""
    lacking = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(char, ascii(char)[1:-1]) for char in lacking), error.end

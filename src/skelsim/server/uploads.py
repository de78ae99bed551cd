"""Turning an uploaded file into a table, within the limits."""

import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from skelsim.errors import warn
from skelsim.server import upload_reader
from skelsim.server.limits import Limits
from skelsim.server.replies import Refusal
from skelsim.tables import Row, Table

_SUFFIX = re.compile(r"\.(csv|tsv|txt|jsonl?|ndjson|xlsx|ods|parquet)(\.gz)?\Z")
_READ_SECONDS = 60


def read_upload(content: bytes, name: str, sheet: str | None, limits: Limits) -> Table:
    """The file's table, every cell as text. Of `name`, only a known extension is used.

    A child process reads it: a sheet of two far-apart cells makes its parser ask for
    gigabytes, and failing to get them aborts the process.
    """
    suffix = _SUFFIX.search(name.lower())
    stored = f"upload{suffix[0] if suffix else ''}"
    # Run as a script, it skips this package's imports.
    command = [sys.executable, "-P", upload_reader.__file__, stored]
    command += [str(limits.upload), str(limits.rows), *([sheet] if sheet else [])]
    with TemporaryDirectory() as folder:
        Path(folder, stored).write_bytes(content)
        try:
            child = subprocess.run(
                command, cwd=folder, capture_output=True, check=True, timeout=_READ_SECONDS
            )
        except (subprocess.SubprocessError, ValueError):
            said = "the file is damaged, or takes too much memory or time to unpack. Try a CSV."
            raise Refusal(400, said) from None
    found = json.loads(child.stdout)
    if "status" in found:
        raise Refusal(found["status"], found["message"])
    for note in found["warnings"]:
        warn(note)
    rows = [Row(*row) for row in found["rows"]]
    return Table(stored, found["columns"], len(rows), lambda: iter(rows))

"""Turning an uploaded file into a table or a document, within the limits."""

import json
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from pydantic import Base64Bytes, ConfigDict, TypeAdapter, with_config

from skelsim.documents import Document
from skelsim.errors import InputError, warn
from skelsim.server.calls import Call
from skelsim.server.files import reader
from skelsim.server.replies import Refusal
from skelsim.tables import Row, Table
from skelsim.tables.formatted import Formatted

_SUFFIX = re.compile(
    r"\.(csv|tsv|txt|jsonl?|ndjson|xlsx|ods|parquet|md|markdown|html?|docx|pdf)(\.gz)?\Z"
)
_READ_SECONDS, _POLL_SECONDS = 60, 0.01


async def _body(request: Request) -> bytes:
    return await request.body()


@with_config(ConfigDict(strict=False, extra="ignore"))
@dataclass(frozen=True)
class Upload:
    """A file, and how to read it: a request's body and its query, or an object in a JSON body."""

    content: Annotated[Base64Bytes, Depends(_body)]
    name: Annotated[str, Query(description="Its extension may tell the file's format.")] = ""
    sheet: Annotated[str | None, Query(description="A sheet's name.", max_length=100)] = None
    sheet_number: Annotated[int | None, Query(description="Or its number from 1.", ge=1)] = None
    header: Annotated[int | None, Query(description="The row of names; 0 for none.", ge=0)] = None
    encoding: Annotated[
        str | None, Query(description="If not UTF-8: cp1252, cp1251...", pattern=r"^[\w-]{1,30}$")
    ] = None

    @property
    def stored_name(self) -> str:
        """Of `name`, only a known extension is used."""
        suffix = _SUFFIX.search(self.name.lower())
        return f"upload{suffix[0] if suffix else ''}"

    def table(self, call: Call, wanted: str = "texts") -> Table:
        """Every cell as text, or if "cells" are wanted, numbers and dates as `Formatted`."""
        found = self.read(wanted, call)
        rows = [
            Row(number, [cell if isinstance(cell, str) else Formatted(**cell) for cell in cells])
            for number, cells in found["rows"]
        ]
        return Table(self.stored_name, found["columns"], len(rows), lambda: iter(rows))

    def document(self, call: Call) -> Document:
        found = self.read("document", call)
        if not found["text"].strip():
            raise InputError(f"{self.stored_name} has no text.")
        package = self.content if self.content.startswith(b"PK\x03\x04") else None
        return TypeAdapter(Document).validate_python(found | {"package": package})

    def read(self, wanted: str, call: Call) -> dict[str, Any]:
        """The reader's answer.

        It is a child process: a sheet of two far-apart cells makes its parser ask for gigabytes,
        and failing to get them aborts the process.
        """
        choices = self.sheet or None, self.sheet_number, self.header, self.encoding
        limits = call.limits
        order = reader.Order(self.stored_name, wanted, limits.upload, limits.rows, *choices)
        found: dict[str, Any] = {}
        with TemporaryDirectory() as folder:
            Path(folder, order.path).write_bytes(self.content)
            Path(folder, reader.ORDER).write_text(json.dumps(order))
            for line in _printed(folder, call):
                found |= json.loads(line)
        if "warnings" not in found:
            said = "the file is damaged, or takes too much memory or time to unpack. Try a CSV."
            raise Refusal(found.pop("status", 400), found.pop("message", said), **found)
        for note in found.pop("warnings"):
            warn(note)
        return found


def _printed(folder: str, call: Call) -> list[str]:
    """The whole lines that the reader printed before it ended, or before its time was up."""
    # Run as a script, it skips this package's imports.
    command, answer = [sys.executable, "-P", reader.__file__], Path(folder, "answer")
    deadline = time.monotonic() + _READ_SECONDS
    # In a session of its own, since Ctrl-C is to let the requests under way finish.
    apart: dict[str, Any] = {"cwd": folder, "stderr": subprocess.DEVNULL, "start_new_session": True}
    with answer.open("w") as stdout, subprocess.Popen(command, stdout=stdout, **apart) as child:
        try:
            while child.poll() is None and time.monotonic() < deadline:
                call.run.report("reading the file", 0, 0)
                time.sleep(_POLL_SECONDS)
        finally:
            child.kill()
    return answer.read_text().split("\n")[:-1]

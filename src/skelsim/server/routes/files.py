"""The page's file jobs. Nothing is kept between requests, unless `hold` asks for it."""

from base64 import b64encode
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Response
from pydantic import Field

from skelsim import diff
from skelsim.documents import Place
from skelsim.jobs.check.fields import Log
from skelsim.jobs.check.logs import LogCheck
from skelsim.jobs.dedupe.table import dedupe_table
from skelsim.jobs.diff.overview import label, unread_line, whereabouts
from skelsim.jobs.score.table import score_table
from skelsim.server.calls import Call, routes
from skelsim.server.files.export import Export, Grid, checked_grid
from skelsim.server.files.review import Finding, Reviewer, held, hold_for_a_while
from skelsim.server.files.uploads import Upload
from skelsim.server.replies import Strict, Warned, warned
from skelsim.tables import Table, write_table
from skelsim.tables.formatted import Formatted

router = routes("files", "/v1/files")

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Choice = Annotated[str | None, Query(description="A column's name, or its number from 1.")]
File = Annotated[Upload, Depends()]
Prose = warned("Prose", text=str, starts=list[int], places=list[Place])


class Result(Grid, Warned):
    """Every row of the file, its cells as text, with the job's columns after them."""


class Preview(Grid, Warned):
    """The first rows. Columns, sheets and rows are numbered from 1."""

    total: int
    pair: tuple[int, int] | None = Field(description="The obvious two text columns.")
    text: int | None = Field(description="The obvious one text column.")
    likely: list[int] = Field(description="Every column, the likeliest to hold texts first.")
    sheets: list[str]
    sheet: int | None = Field(description="The one of `sheets` that was read.")
    top: list[tuple[int, list[str]]] = Field(description="The rows that may be the header.")
    header: int | None = Field(description="The one that was taken for it; 0 for none.")


class Review(Warned):
    columns: list[str]
    added: list[str] = Field(description="The names for the job's own columns in a download.")
    rows: list[list[str | Formatted]]
    text_columns: list[int]
    threshold: float | None
    findings: list[Finding | None] = Field(description="One for each row.")
    plain_words: list[str] = Field([], description="Those that tell nothing of a group.")


class Versions(Strict, strict=False):
    old: str | Upload = Field(examples=["Pay within 30 days."])
    new: str | Upload = Field(examples=["Pay within 60 days."])
    format: Literal["docx", "xlsx", "html"] | None = Field(None, description="Of `file`.")


def _body(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


_FILE = _body("application/octet-stream", {"type": "string", "format": "binary"})
_GRID = Export.model_json_schema(ref_template="#/components/schemas/{model}")


@router.post("/preview", response_model=Preview, openapi_extra=_FILE)
def preview(call: Call, upload: File) -> Response:
    """A file's sheets, columns and first rows."""
    return call.reply(**upload.read("preview", call))


@router.post("/score", response_model=Result, openapi_extra=_FILE)
def score_file(call: Call, upload: File, a: Choice = None, b: Choice = None) -> Response:
    """What `skelsim score` writes."""
    return call.reply(**_grid(score_table(upload.table(call), call.model, a=a, b=b, run=call.run)))


@router.post("/dedupe", response_model=Result, openapi_extra=_FILE)
def dedupe_file(call: Call, upload: File, column: Choice = None) -> Response:
    """What `skelsim dedupe` writes."""
    found = dedupe_table(upload.table(call), call.model, column=column, run=call.run)
    return call.reply(**_grid(found.marked()))


@router.post("/review", response_model=Review, openapi_extra=_FILE)
def review(
    call: Call,
    upload: File,
    job: Literal["score", "dedupe", "group"] = "dedupe",
    column: Annotated[int, Query(description="The texts' column, by its number.", ge=1)] = 1,
    against: Annotated[int, Query(description="For `score`, the second texts'.", ge=1)] = 2,
    threshold: Annotated[float | None, Query(gt=0, le=1)] = None,
    rows: Annotated[bool, Query(description="Whether to give the file's rows.")] = True,
    reasons: Annotated[bool, Query(description="Whether to compare rows and matches.")] = True,
    hold: Annotated[bool, Query(description="Keep the work in memory for ten minutes.")] = False,
) -> Response:
    """The rows with their numbers and dates, and for each, what it matched and why."""
    key = call.service, replace(upload, content=sha256(upload.content).digest()), job, column
    reviewer, _ = held.get(key, (None, None))
    if rows or not reviewer:
        table = upload.table(call, "cells")
        chosen = [column, against] if job == "score" else [column]
        reviewer = Reviewer(job, table, chosen, call.model)
    answer = reviewer.answer(threshold, reasons, call.run)
    if hold and job != "score":
        hold_for_a_while(key, reviewer)
    return call.reply(rows=[row.cells for row in table] if rows else [], **answer)


@router.post("/document", response_model=Prose, openapi_extra=_FILE)
def document(call: Call, upload: File) -> Response:
    """The text of a text, Markdown, HTML, Word or PDF file, for `/v1/diff` and `/v1/check`.

    From `text[starts[i]]` on, the text stands at `places[i]` in the file.
    """
    found = upload.document(call)
    return call.reply(text=found.text, starts=found.starts, places=found.places)


@router.post("/check", response_model=dict[str, Any], openapi_extra=_FILE)
def check_log(
    call: Call, upload: File, source: str = "", claim: str = "", question: str = ""
) -> Response:
    """What `skelsim check` writes, with the `log`'s pass rate and worst rows, and its `report`."""
    log = Log(upload.table(call), source or None, claim or None, question or None)
    found = LogCheck(log, call.model, None, call.run)
    return call.reply(**_grid(found.table), log=found.log, report=found.report("report.html"))


@router.post("/diff", response_model=dict[str, Any])
def diff_files(body: Versions, call: Call) -> Response:
    """The whole of a document with its changes in place, from two texts or files."""
    old, new = (s if isinstance(s, str) else s.document(call) for s in (body.old, body.new))
    found = diff(old, new, call.model, run=call.run)
    names = getattr(body.old, "name", "old"), getattr(body.new, "name", "new")
    writers = {"docx": found.to_docx, "xlsx": found.to_xlsx, None: bytes}
    file = found.to_html(*names).encode() if body.format == "html" else writers[body.format]()
    return call.reply(
        changes=found.changes,
        notes=[(label(change), whereabouts(change)) for change in found.changes],
        unread=[(unread_line(part), part.may_differ) for part in found.unread],
        blocks=found.to_blocks(),
        file=b64encode(file).decode(),
    )


@router.post(
    "/export",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}, _XLSX: {}}}},
    openapi_extra=_body("application/json", _GRID),
)
def export(
    call: Call,
    format: Literal["csv", "xlsx"] = "csv",
    excel_safe: Annotated[bool, Query(description="As the commands' `--excel-safe`.")] = False,
    raw_csv: Annotated[bool, Query(description="As the commands' `--raw-csv`.")] = False,
) -> Response:
    """A result's rows, in the order given, as a file. `Marked-Cells` counts the formulas."""
    grid = checked_grid(call)
    options = {"excel_safe": excel_safe, "raw_csv": raw_csv}
    with TemporaryDirectory() as folder:
        path = Path(folder, f"skelsim.{format}")
        with write_table(path, grid.columns, total=len(grid.rows), **options) as writer:
            writer.write(grid.rows)
        name = f'attachment; filename="{path.name}"'
        headers = {"Content-Disposition": name, "Marked-Cells": str(writer.marked)}
        return Response(path.read_bytes(), 200, headers, _XLSX if format == "xlsx" else "text/csv")


def _grid(table: Table) -> dict[str, Any]:
    return {"columns": table.columns, "rows": [row.cells for row in table]}

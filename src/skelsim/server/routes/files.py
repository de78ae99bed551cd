"""The page's file jobs. Nothing is kept between requests, unless `hold` asks for it."""

from base64 import b64encode
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from skelsim import diff
from skelsim.documents import Place
from skelsim.errors import InputError
from skelsim.jobs.check.fields import Log
from skelsim.jobs.check.logs import LogCheck
from skelsim.jobs.dedupe.duplicates import DEFAULT_THRESHOLD
from skelsim.jobs.dedupe.table import dedupe_table
from skelsim.jobs.diff.overview import label, unread_line, whereabouts
from skelsim.jobs.group.grouping import DEFAULT_THRESHOLD as GROUP_THRESHOLD
from skelsim.jobs.run import Run
from skelsim.jobs.score.table import score_table
from skelsim.model import Model
from skelsim.server.files.export import Export, Grid, exported
from skelsim.server.files.review import Finding, Merging, held, hold_for_a_while, scored
from skelsim.server.files.suggestions import suggested_columns
from skelsim.server.files.uploads import Enclosed, Upload
from skelsim.server.progress import job_reply
from skelsim.server.replies import Error, documented
from skelsim.server.routes.native import Strict, Warned
from skelsim.server.service import service_of
from skelsim.tables import Table, with_added
from skelsim.tables.formatted import Formatted
from skelsim.tables.texts import check_texts, row_text
from skelsim.text.lexicon import LEXICON

router = APIRouter(prefix="/v1/files", tags=["files"], responses=documented(Error))

_PREVIEW_ROWS = 5
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# The columns that the page adds to a download.
_ADDED = {
    "score": ["score", "same", "verdict", "reasons"],
    "dedupe": ["duplicate_of", "score", "same", "duplicate_of_text", "by_hand"],
    "group": ["group", "group_size", "group_example", "by_hand"],
}

Choice = Annotated[str | None, Query(description="A column's name, or its number from 1.")]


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


class Prose(Warned):
    """From `text[starts[i]]` on, the text stands at `places[i]` in the file."""

    text: str
    starts: list[int]
    places: list[Place]


class Versions(Strict):
    old: str | Enclosed = Field(examples=["Pay within 30 days."])
    new: str | Enclosed = Field(examples=["Pay within 60 days."])
    format: Literal["docx", "xlsx", "html"] | None = Field(None, description="Of `file`.")


async def _upload(
    request: Request,
    name: Annotated[str, Query(description="Its extension may tell the file's format.")] = "",
    sheet: Annotated[str | None, Query(description="A sheet's name.", max_length=100)] = None,
    sheet_number: Annotated[int | None, Query(description="Or its number from 1.", ge=1)] = None,
    header: Annotated[
        int | None, Query(description="The row that names the columns; 0 for none.", ge=0)
    ] = None,
    encoding: Annotated[
        str | None, Query(description="If not UTF-8: cp1252, cp1251...", pattern=r"^[\w-]{1,30}$")
    ] = None,
) -> Upload:
    limits = service_of(request).limits
    return Upload(await request.body(), name, limits, sheet, sheet_number, header, encoding)


def _body(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


File = Annotated[Upload, Depends(_upload)]
_FILE = _body("application/octet-stream", {"type": "string", "format": "binary"})
_GRID = _body(
    "application/json", Export.model_json_schema(ref_template="#/components/schemas/{model}")
)


@router.post("/preview", response_model=Preview, openapi_extra=_FILE)
async def preview(request: Request, upload: File) -> Response:
    """A file's sheets, columns and first rows."""

    def job(_: Model, run: Run) -> dict[str, Any]:
        found = {"sheet": None, "top": (), "header": None} | upload.read("preview", run)
        table = upload.table(found)
        first = _grid(table, _PREVIEW_ROWS)
        return found | first | {"total": table.total} | suggested_columns(table)

    return await job_reply(request, job)


@router.post("/score", response_model=Result, openapi_extra=_FILE)
async def score_file(
    request: Request, upload: File, a: Choice = None, b: Choice = None
) -> Response:
    """What `skelsim score` writes."""

    def job(model: Model, run: Run) -> dict[str, Any]:
        table = upload.table(upload.read("texts", run))
        return _grid(score_table(table, model, a=a, b=b, run=run))

    return await job_reply(request, job)


@router.post("/dedupe", response_model=Result, openapi_extra=_FILE)
async def dedupe_file(request: Request, upload: File, column: Choice = None) -> Response:
    """What `skelsim dedupe` writes."""

    def job(model: Model, run: Run) -> dict[str, Any]:
        table = upload.table(upload.read("texts", run))
        return _grid(dedupe_table(table, model, column=column, run=run).marked())

    return await job_reply(request, job)


@router.post("/review", response_model=Review, openapi_extra=_FILE)
async def review(
    request: Request,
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
    chosen = [column, against] if job == "score" else [column]
    threshold = threshold or {"dedupe": DEFAULT_THRESHOLD, "group": GROUP_THRESHOLD}.get(job)
    key = service_of(request), replace(upload, content=sha256(upload.content).digest()), job, column

    def work(model: Model, run: Run) -> dict[str, Any]:
        (columns, merging), _ = held.get(None if rows else key, ((None, None), None))
        answer: dict[str, Any] = {"text_columns": chosen, "threshold": threshold, "rows": []}
        if not merging:
            found = upload.read("cells" if rows else "texts", run)
            table = upload.table(found)
            texts = _column_texts(table, chosen)
            columns = with_added(table.columns, _ADDED[job])[: len(table.columns)]
            answer["rows"] = [cells for _, cells in found["rows"]] if rows else []
        answer |= {"columns": columns, "added": _ADDED[job]}
        if threshold is None or job == "score":
            return answer | {"findings": scored(texts[0], texts[1], model, run)}
        merging = merging or Merging(job, texts[0], service_of(request).model)
        answer["findings"] = merging.findings(threshold, reasons, run)
        if hold:
            hold_for_a_while(key, (columns, merging))
        return answer | {"plain_words": sorted(LEXICON.words("english.function_words"))}

    return await job_reply(request, work)


@router.post("/document", response_model=Prose, openapi_extra=_FILE)
async def document(request: Request, upload: File) -> Response:
    """The text of a text, Markdown, HTML, Word or PDF file, for `/v1/diff` and `/v1/check`."""

    def job(_: Model, run: Run) -> dict[str, Any]:
        found = upload.document(run)
        return {"text": found.text, "starts": found.starts, "places": found.places}

    return await job_reply(request, job)


@router.post("/check", response_model=dict[str, Any], openapi_extra=_FILE)
async def check_log(
    request: Request, upload: File, source: str = "", claim: str = "", question: str = ""
) -> Response:
    """What `skelsim check` writes, with the `log`'s pass rate and worst rows, and its `report`."""

    def job(model: Model, run: Run) -> dict[str, Any]:
        table = upload.table(upload.read("texts", run))
        log = Log(table, source or None, claim or None, question or None)
        found = LogCheck(log, model, None, run)
        return _grid(found.table) | {"log": found.log, "report": found.report("report.html")}

    return await job_reply(request, job)


@router.post("/diff", response_model=dict[str, Any])
async def diff_files(body: Versions, request: Request) -> Response:
    """The whole of a document with its changes in place, from two texts or files."""
    upload, sides = partial(Upload, limits=service_of(request).limits), (body.old, body.new)

    def job(model: Model, run: Run) -> dict[str, Any]:
        old, new = (s if isinstance(s, str) else upload(**dict(s)).document(run) for s in sides)
        found = diff(old, new, model, run=run)
        names = getattr(body.old, "name", "old"), getattr(body.new, "name", "new")
        writers = {"docx": found.to_docx, "xlsx": found.to_xlsx, None: bytes}
        file = found.to_html(*names).encode() if body.format == "html" else writers[body.format]()
        return {
            "changes": found.changes,
            "notes": [(label(change), whereabouts(change)) for change in found.changes],
            "unread": [(unread_line(part), part.may_differ) for part in found.unread],
            "blocks": found.to_blocks(),
            "file": b64encode(file).decode(),
        }

    return await job_reply(request, job)


@router.post(
    "/export",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}, _XLSX: {}}}},
    openapi_extra=_GRID,
)
async def export(
    request: Request,
    format: Literal["csv", "xlsx"] = "csv",
    excel_safe: Annotated[bool, Query(description="As the commands' `--excel-safe`.")] = False,
    raw_csv: Annotated[bool, Query(description="As the commands' `--raw-csv`.")] = False,
) -> Response:
    """A result's rows, in the order given, as a file. `Marked-Cells` counts the formulas."""
    service, body = service_of(request), await request.body()
    content, marked = await service.jobs.run(
        exported, body, format, excel_safe, raw_csv, service.limits
    )
    name = f'attachment; filename="skelsim.{format}"'
    headers = {"Content-Disposition": name, "Marked-Cells": str(marked)}
    return Response(content, 200, headers, _XLSX if format == "xlsx" else "text/csv")


def _grid(table: Table, most: int | None = None) -> dict[str, Any]:
    return {"columns": table.columns, "rows": [row.cells for row in islice(table, most)]}


def _column_texts(table: Table, numbers: list[int]) -> list[list[str]]:
    if max(numbers) > len(table.columns):
        raise InputError(f"{table.name} has no column {max(numbers)}; it has {len(table.columns)}.")
    if len(set(numbers)) < len(numbers):
        raise InputError("a column would be compared with itself. Choose two different ones.")
    check_texts(table, *(number - 1 for number in numbers))
    return [[row_text(row, number - 1) for row in table] for number in numbers]

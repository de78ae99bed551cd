"""The page's file jobs. The body is the file itself, and nothing is kept between requests."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, ValidationError
from starlette.requests import ClientDisconnect

from skelsim.config import first_problem
from skelsim.errors import InputError
from skelsim.jobs.dedupe.table import dedupe_table
from skelsim.jobs.rows import save_table
from skelsim.jobs.run import Run
from skelsim.jobs.score.table import score_table
from skelsim.server.limits import Limits
from skelsim.server.notes import noted
from skelsim.server.replies import Error, Refusal, documented, reply
from skelsim.server.routes.native import Strict, Warned
from skelsim.server.service import service_of
from skelsim.server.uploads import read_upload
from skelsim.tables import SAME, SCORE, Row, Table, pair_columns, text_column

router = APIRouter(prefix="/v1/files", tags=["files"], responses=documented(Error))

_PREVIEW_ROWS = 5
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Name = Annotated[str, Query(description="The file's name, whose extension may tell its format.")]
Sheet = Annotated[str | None, Query(description="A spreadsheet's sheet.", max_length=100)]
Choice = Annotated[str | None, Query(description="A column's name, or its number from 1.")]


class Grid(Strict):
    columns: list[str] = Field(
        min_length=1, max_length=16_384, fail_fast=True, examples=[["text", "score"]]
    )
    rows: list[Annotated[list[str | int | float | None], Field(fail_fast=True)]] = Field(
        fail_fast=True, examples=[[["Lock the door.", 4.5]]]
    )


class Result(Grid, Warned):
    """Every row of the file, its cells as text, with the job's columns after them."""


class Preview(Grid, Warned):
    """The first rows."""

    total: int
    pair: tuple[int, int] | None = Field(description="The obvious two text columns, from 1.")
    text: int | None = Field(description="The obvious one text column, from 1.")


def _body(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


_FILE = _body("application/octet-stream", {"type": "string", "format": "binary"})


@router.post("/preview", response_model=Preview, openapi_extra=_FILE)
async def preview(request: Request, name: Name = "", sheet: Sheet = None) -> Response:
    """A file's columns and first rows."""

    def job(table: Table, _: Run) -> dict[str, Any]:
        pair = text = None
        with suppress(InputError):
            pair = [position + 1 for position in pair_columns(table)]
        with suppress(InputError):
            text = text_column(table) + 1
        return _grid(table, _PREVIEW_ROWS) | {"total": table.total, "pair": pair, "text": text}

    return await _on_upload(request, name, sheet, job)


@router.post("/score", response_model=Result, openapi_extra=_FILE)
async def score_file(
    request: Request, name: Name = "", sheet: Sheet = None, a: Choice = None, b: Choice = None
) -> Response:
    """What `skelsim score` writes."""
    model = service_of(request).model
    return await _on_upload(
        request, name, sheet, lambda table, run: _grid(score_table(table, model, a=a, b=b, run=run))
    )


@router.post("/dedupe", response_model=Result, openapi_extra=_FILE)
async def dedupe_file(
    request: Request, name: Name = "", sheet: Sheet = None, column: Choice = None
) -> Response:
    """What `skelsim dedupe` writes."""
    model = service_of(request).model

    def job(table: Table, run: Run) -> dict[str, Any]:
        return _grid(dedupe_table(table, model, column=column, run=run).marked())

    return await _on_upload(request, name, sheet, job)


@router.post(
    "/export",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}, _XLSX: {}}}},
    openapi_extra=_body("application/json", Grid.model_json_schema()),
)
async def export(request: Request, format: Literal["csv", "xlsx"] = "csv") -> Response:
    """A result's rows, in the order given, as a file."""
    service = service_of(request)
    content, _ = await service.call("file", _exported, await request.body(), format, service.limits)
    headers = {"Content-Disposition": f'attachment; filename="skelsim.{format}"'}
    return Response(content, 200, headers, _XLSX if format == "xlsx" else "text/csv")


async def _on_upload(
    request: Request, name: str, sheet: str | None, job: Callable[[Table, Run], dict[str, Any]]
) -> Response:
    service, content = service_of(request), await request.body()
    # After the body, the only message left is that the client has gone.
    gone = asyncio.ensure_future(request.receive())

    def stop_if_gone(*_: object) -> None:
        if gone.done():
            raise ClientDisconnect

    def answer() -> Response:
        stop_if_gone()
        run = Run(progress=stop_if_gone)
        found, notes = noted(lambda: job(read_upload(content, name, sheet, service.limits), run))
        return reply(found | {"warnings": notes})

    try:
        return (await service.call("file", answer))[0]
    finally:
        gone.cancel()


def _grid(table: Table, most: int | None = None) -> dict[str, Any]:
    return {"columns": table.columns, "rows": [row.cells for row in islice(table, most)]}


def _exported(body: bytes, suffix: str, limits: Limits) -> bytes:
    # Parsed, the smallest cell takes tens of bytes, so they are counted before that.
    if body.count(b",") + body.count(b"[") > (most_cells := limits.upload // 4):
        raise Refusal(413, f"the table has more cells and commas than the limit, {most_cells:,}.")
    try:
        grid = Grid.model_validate_json(body)
    except ValidationError as error:
        raise InputError(f"{first_problem(error)}.") from None
    if len(grid.rows) > limits.rows:
        raise Refusal(413, f"there are {len(grid.rows):,} rows; the limit is {limits.rows:,}.")
    for position, cells in enumerate(grid.rows):
        if len(cells) != len(grid.columns):
            raise InputError(f"rows[{position}] has {len(cells)} cells, not {len(grid.columns)}.")
    columns = [_typed(name, grid.rows, position) for position, name in enumerate(grid.columns)]
    rows = [Row(number, cells) for number, cells in enumerate(grid.rows, 1)]
    with TemporaryDirectory() as folder:
        path = Path(folder, f"result.{suffix}")
        save_table(Table(path.name, columns, len(rows), lambda: iter(rows)), path)
        return path.read_bytes()


def _typed(name: str, rows: list[list[Any]], position: int) -> str:
    """The jobs' own column of that name, which knows its digits, if the cells suit it."""
    cells = (row[position] for row in rows if row[position] is not None)
    if name in (SCORE, SAME) and all(not isinstance(c, str) and 0 <= c <= 5 for c in cells):
        return SCORE if name == SCORE else SAME
    return name

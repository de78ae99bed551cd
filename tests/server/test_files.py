import gzip
import io
import os
from base64 import b64encode

import docx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from fastapi.testclient import TestClient
from pytest import approx
from python_calamine import CalamineWorkbook
from reportlab.pdfgen.canvas import Canvas

import skelsim
from skelsim.jobs.score.table import score_file
from skelsim.server import create_app
from skelsim.server.files import reader, review
from skelsim.server.files.uploads import Upload
from skelsim.server.routes import files

PAIRS = (
    "id,first,second\n"
    "007,The tenant sued the landlord.,The landlord sued the tenant.\n"
    '9007199254740993,"=Lock the door, please.",\n'
    "3,Where is my parcel?,where is my PARCEL?\n"
)


def workbook(*sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for cells in sheets:
            sheet = book.add_worksheet()
            for (row, column), cell in cells.items():
                sheet.write(row, column, cell, book.add_format({"num_format": "000"}))
    return file.getvalue()


def parquet(texts):
    file = io.BytesIO()
    pq.write_table(pa.table({"text": texts}), file, compression="zstd")
    return file.getvalue()


def test_preview_gives_the_columns_and_the_obvious_pair(client):
    answer = client.post("/v1/files/preview?name=a.csv.gz", content=gzip.compress(PAIRS.encode()))
    found = answer.json()
    assert found["columns"] == ["id", "first", "second"]
    assert (found["total"], found["pair"], found["text"]) == (3, [2, 3], None)


@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
def test_a_scored_file_exports_to_what_the_command_writes(client, server, model, tmp_path):
    (tmp_path / "in.csv").write_text(PAIRS)
    score_file(tmp_path / "in.csv", tmp_path / "out.csv", model)
    result = client.post("/v1/files/score?name=in.csv", content=PAIRS).json()
    assert "1 row has an empty text" in result.pop("warnings")[0]
    assert client.post("/v1/files/export", json=result).text == (tmp_path / "out.csv").read_text()
    book = client.post("/v1/files/export?format=xlsx", json=result).content
    rows = CalamineWorkbook.from_filelike(io.BytesIO(book)).get_sheet_by_index(0).to_python()
    assert rows[2][:2] == ["9007199254740993", "=Lock the door, please."]
    assert rows[3][3] == 5
    assert not [path for path in server.temp.iterdir() if path.is_dir()]


def test_dedupe_gives_the_librarys_answer(client, model):
    texts = ["Where is my parcel?", "Can I pay by card?", "WHERE is my parcel?"]
    book = workbook({(row, 0): text for row, text in enumerate(["question", *texts])})
    result = client.post("/v1/files/dedupe?name=a.xlsx&column=question", content=book).json()
    assert result["columns"] == ["question", "duplicate_of", "score", "same"]
    assert result["rows"][2] == [texts[2], 1, approx(5), approx(1)]
    kept = [found.duplicate_of is None for found in skelsim.dedupe(texts, model)]
    assert [row[1] is None for row in result["rows"]] == kept


def test_parquet_is_read_within_the_memory_limit(client):
    found = client.post("/v1/files/preview", content=parquet(["Lock the door."])).json()
    assert found["rows"] == [["Lock the door."]]


def test_word_and_pdf_files_are_read_within_the_memory_limit(client, tmp_path):
    word, pdf = docx.Document(), Canvas(str(tmp_path / "terms.pdf"))
    word.add_paragraph("Pay within 30 days.")
    word.save(tmp_path / "terms.docx")
    pdf.drawString(72, 700, "Pay within 30 days.")
    pdf.save()
    for name in ("terms.docx", "terms.pdf"):
        content = (tmp_path / name).read_bytes()
        answer = client.post("/v1/files/document", params={"name": name}, content=content)
        assert answer.json()["text"].strip() == "Pay within 30 days."


def test_a_files_name_is_never_a_path(client, tmp_path):
    (tmp_path / "STS.gs.mine.txt").write_text("4.2\n")
    named = tmp_path / "STS.input.mine.txt"
    named.write_text("Not this one.\tNor this one.\n")
    content = "A dog is running.\tA cat is sleeping.\n"
    response = client.post("/v1/files/preview", params={"name": str(named)}, content=content)
    assert "A dog is running." in response.text
    assert "4.2" not in response.text and "this one" not in response.text
    assert named.read_text() == "Not this one.\tNor this one.\n"


@pytest.mark.parametrize(
    ("make", "status", "cause"),
    [
        (lambda: b"x" * (2**20 + 1), 413, "1,048,576 bytes"),
        (lambda: gzip.compress(b"x" * 2**22), 413, "unpacked"),
        (lambda: workbook({(row, 0): "x " * 9000 for row in range(99)}), 413, "unpacked"),
        (lambda: parquet(["x " * 9000] * 99), 413, "unpacked"),
        (lambda: b"text\n" + b"a b\n" * 501, 413, "the limit is 500"),
        (lambda: b"", 400, "empty"),
        (lambda: b"%PDF-1.7", 400, "not a table"),
        (lambda: PAIRS.encode(), 400, "Its columns are: id, first, second"),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause(client, make, status, cause):
    response = client.post("/v1/files/dedupe", content=make())
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]


def test_a_sheet_with_a_far_cell_does_not_end_the_server(client):
    book = workbook({(0, 0): "text", (5000, 16_383): "stray"})
    response = client.post("/v1/files/preview", content=book)
    assert "Delete the cells far from the table" in response.json()["error"]["message"]
    assert client.get("/health").status_code == 200


def test_export_takes_any_cells_under_our_columns_names_but_no_ragged_rows(client):
    grid = {"columns": ["score", "duplicate_of"], "rows": [["high", 1.5], [10**400, None]]}
    assert client.post("/v1/files/export", json=grid).text.startswith(
        "score,duplicate_of\nhigh,1.5"
    )
    huge = client.post("/v1/files/export", json={"columns": ["score"], "rows": [[10**400]]})
    assert huge.status_code == 200
    ragged = client.post("/v1/files/export", json=grid | {"rows": [["x"]]})
    assert "rows[0] has 1 cells" in ragged.json()["error"]["message"]


@pytest.mark.parametrize("rows", [[["x"]] * 501, [[0] * 300_000]], ids=["rows", "cells"])
def test_a_large_export_gets_a_413(client, rows):
    response = client.post("/v1/files/export", json={"columns": ["text"], "rows": rows})
    assert response.status_code == 413


def test_preview_offers_the_rows_that_may_be_the_header_only_where_there_is_a_choice(client):
    titled = "Weekly export\n\nid,text\n1,It rains.\n"
    found = client.post("/v1/files/preview?name=.csv", content=titled).json()
    assert (found["header"], [number for number, _ in found["top"]]) == (3, [1, 3, 4])
    named = client.post("/v1/files/preview?name=.json", json=[{"text": "It rains."}]).json()
    assert (named["columns"], named["top"]) == (["text"], [])
    missing = client.post("/v1/files/preview?name=.csv&header=9", content=titled).json()
    assert "has no row 9" in missing["error"]["message"]


def test_a_reader_that_dies_leaves_a_refusal_with_the_sheets_that_it_had_found(
    model, monkeypatch, tmp_path
):
    dying = 'import os; print(\'{"sheets": ["Huge", "Small"]}\', flush=True); os._exit(1)'
    (tmp_path / "reader.py").write_text(dying)
    monkeypatch.setattr(reader, "__file__", str(tmp_path / "reader.py"))
    error = TestClient(create_app(model)).post("/v1/files/preview", content=b"PK").json()["error"]
    assert "too much memory" in error["message"] and error["sheets"] == ["Huge", "Small"]


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_a_terminals_ctrl_c_does_not_reach_the_reader(model, monkeypatch, tmp_path):
    telling = 'import json, os; print(json.dumps({"group": os.getpgrp(), "warnings": []}))'
    (tmp_path / "reader.py").write_text(telling)
    monkeypatch.setattr(reader, "__file__", str(tmp_path / "reader.py"))
    answer = TestClient(create_app(model)).post("/v1/files/preview", content=b"text").json()
    assert answer["group"] != os.getpgrp()


def test_an_export_takes_its_own_cells_from_the_file(client):
    file = {"name": ".csv", "content": b64encode(PAIRS.encode()).decode()}
    grid = {"columns": ["id", "first", "second", "mark"], "rows": [[2, "x"], [0, None]]}
    lines = client.post("/v1/files/export", json=grid | {"file": file}).text.splitlines()
    assert lines[1:] == [f"{PAIRS.splitlines()[3]},x", f"{PAIRS.splitlines()[1]},"]
    for rows in ([[3, "x"]], [[-1, "x"]], [[0, "x"]] * 2, [[]]):
        refused = client.post("/v1/files/export", json=grid | {"file": file, "rows": rows})
        assert "position of another row" in refused.json()["error"]["message"]


def test_an_export_reads_the_sheet_that_it_is_given_by_name(client):
    book = workbook(*({(0, 0): "text", (1, 0): text} for text in ("First.", "Second.")))
    file = {"content": b64encode(book).decode(), "sheet": "Sheet2"}
    body = {"columns": ["text"], "rows": [[0]], "file": file}
    answer = client.post("/v1/files/export", json=body, headers={"Accept": "application/x-ndjson"})
    assert (answer.text, answer.headers["Marked-Cells"]) == ("text\nSecond.\n", "0")


def test_a_review_judges_the_same_texts_with_its_rows_or_without(client):
    book = workbook({(0, 0): "text", (0, 1): "other", (1, 0): 7, (1, 1): "007"})
    for rows in (True, False):
        answer = client.post(f"/v1/files/review?job=score&rows={rows}", content=book).json()
        assert answer["findings"][0]["verdict"] == "same"


def test_held_work_serves_another_threshold_of_the_same_file_only_and_is_let_go(model, monkeypatch):
    client, reads, read = TestClient(create_app(model)), [], Upload.read
    monkeypatch.setattr(Upload, "read", lambda *given: reads.append(1) or read(*given))
    monkeypatch.setattr(review, "held", {})
    monkeypatch.setattr(files, "held", review.held)

    def merged(content, **query):
        query |= {"name": ".csv", "rows": False, "reasons": False}
        found = client.post("/v1/files/review", params=query, content=content).json()["findings"]
        return [finding and finding["merged"] and finding["other"] for finding in found]

    content = "text\nPay 5 dollars.\nCall me now.\ncall me now.\n"
    merged(content)
    assert not review.held
    assert merged(content, hold=True)[2] == merged(content, threshold=0.9)[2] == 1
    assert len(reads) == 2
    assert not merged(content.replace("call me now", "Pay 6 dollars"), threshold=0.9)[2]

    monkeypatch.setattr(review, "_HOLD_SECONDS", 0.5)
    for key in range(9):
        review.hold_for_a_while(key, "work")
    review.hold_for_a_while(7, "work")
    assert list(review.held) == [5, 6, 8, 7]
    for _, timer in list(review.held.values()):
        timer.join()
    assert not review.held

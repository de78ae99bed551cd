"""Refusals, each in a process of its own with a cap on CPU time and memory."""

import gzip
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from xlsxwriter import Workbook

from skelsim.model.loading import locate

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))
from skelsim.cli import main
main()
"""
TOO_LONG = "long.csv, row 3: text_a has 5,000,000 characters, and the limit is 20,000"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    start = "text_a,text_b,label\nIt rains.,It pours.,1\n"
    (folder / "in.csv").write_text(start)
    (folder / "long.csv").write_text(f"{start}{'word ' * 999_999}words,It pours.,0\n")
    (folder / "out.csv").write_text("earlier results")
    weights = shutil.copytree(locate("base"), folder / "broken") / "weights.safetensors"
    os.truncate(weights, 1000)
    stored = Path(__file__).parents[1] / "jobs" / "search" / "index-format-1"
    (shutil.copytree(stored, folder / "newer") / "index.json").write_text('{"format": 99}')
    save_files_past_the_limits(folder)
    return folder


def save_files_past_the_limits(folder):
    megabyte = gzip.compress(b"a" * 1_000_000)  # gzip files may be joined end to end
    for name, start in (("csv", b"text_a,text_b\n"), ("jsonl", b'{"a": "'), ("json", b'[{"a": "')):
        (folder / f"cell.{name}.gz").write_bytes(gzip.compress(start) + megabyte * 300)
    lines = gzip.compress((b"a" * 999 + b"\n") * 1000)
    (folder / "lines.csv.gz").write_bytes(gzip.compress(b'text_a,text_b\na,"') + lines * 300)
    (folder / "deep.jsonl").write_text('{"text": "a", "tree": ' + "[" * 900 + "]" * 900 + "}")
    (folder / "wide.csv").write_text("text_a,text_b" + ",score" * 100_000 + "\na,b\n")
    (folder / "keys.jsonl").write_text("".join(f'{{"k{n}": 1}}\n' for n in range(50_000)))
    (folder / "merged.xls").write_text("<table><tr><td rowspan=60000 colspan=9000>text")
    with Workbook(folder / "sparse.xlsx") as book:
        sheet = book.add_worksheet("T")
        sheet.write("A1", "text")
        sheet.write("XFD6000", "stray")
    with Workbook(folder / "book.xlsx") as book:
        for title in ("T", "Notes"):
            book.add_worksheet(title).write_column(0, 0, ["text", "It rains."])
    with zipfile.ZipFile(folder / "cell.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b"<sst><si><t>" + b"a" * 20_000_000)
    with zipfile.ZipFile(folder / "sparse.ods", "w") as archive:
        gap = '<table:table-row table:number-rows-repeated="90000"/><table:table-row>'
        gap += '<table:table-cell table:number-columns-repeated="1000"/>'
        cell = '<table:table-cell office:value-type="float" office:value="1"/>'
        archive.writestr("content.xml", f'<table:table table:name="T">{gap}{cell}')


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score long.csv", TOO_LONG),
        ("evaluate long.csv", TOO_LONG),
        ("index long.csv -c text_a -o made", TOO_LONG),
        ("dedupe long.csv -c text_a -o out.csv", TOO_LONG),
        ("search --queries long.csv --query-column text_a --in in.csv -c text_a", TOO_LONG),
        ("score missing.csv -o out.csv", "there is no file missing.csv"),
        ("score in.csv -a title", 'no column "title". Its columns are: text_a, text_b, label'),
        ("score in.csv --model broken -o out.csv", "weights.safetensors is damaged"),
        ("search rain --in newer", "index.json is in format 99"),
        ("search --queries in.csv --in in.csv -c text_a", "Choose one with --query-column."),
        ("dedupe in.csv -c text_a --against in.csv --against-column x", "with --against-column."),
        ("dedupe in.csv -c text_a --against-column text_b", "goes with --against FILE"),
        ("search --in in.csv", "either a text to search for, or --queries"),
        ("index in.csv -c text_a -o made --add", "there is no index in made"),
        ("dedupe missing.csv -o out.doc", "which format to write out.doc in"),
        ("score cell.csv.gz", "line 2 has over 16,000,000 characters, the limit"),
        ("score cell.jsonl.gz", "line 1 has over 16,000,000 characters, the limit"),
        ("score cell.json.gz", "over 200,000,000 characters, the limit"),
        ("score lines.csv.gz", "row 2 has a cell of over 16,000,000 characters, the limit"),
        ("score cell.xlsx", "a cell of over 16,000,000 characters, the limit"),
        ("dedupe deep.jsonl -o out.csv", "nested over 100 deep, the limit"),
        ("score wide.csv --json", "over 16,384 columns, the limit"),
        ("score keys.jsonl", "over 16,384 columns, the limit"),
        ("dedupe merged.xls", "over 500,000 merged cells, the limit"),
        ("dedupe sparse.xlsx", '"T" reaches to row 6,000 and column 16,384, with only 2 cells'),
        ("dedupe sparse.ods", '"T" reaches to row 90,001 and column 1,001'),
        ("dedupe book.xlsx --sheet T -o book.xlsx", "book.xlsx has several sheets (T, Notes)"),
    ],
)
def test_one_message_status_2_and_no_file_touched(folder, command, message):
    before = sorted(folder.iterdir())
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *command.split(), "--threads", "1"],
        cwd=folder,
        # Each BLAS thread reserves memory, which would tie the cap to the number of cores.
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert line.startswith("error: ") and message in line
    assert sorted(folder.iterdir()) == before
    assert (folder / "out.csv").read_text() == "earlier results"

"""Refusals, each in a process of its own with a cap on CPU time and memory."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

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
    return folder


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

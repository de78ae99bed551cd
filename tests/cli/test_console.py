"""The command in the places where users run it: a Windows console, a pipe, a full disk."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer.core

import skelsim
from skelsim.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "pairs.csv"


@pytest.fixture(scope="module")
def base():
    return skelsim.load(threads=1)


@pytest.fixture
def run(base, monkeypatch, tmp_path):
    """Runs a command whose streams are in Windows-1252: its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(skelsim, "load", lambda *_, **__: base)

    def run(*arguments, piped=b""):
        streams = [io.TextIOWrapper(io.BytesIO(start), "cp1252") for start in (piped, b"", b"")]
        for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
            monkeypatch.setattr(sys, name, stream)
        monkeypatch.setattr(sys, "argv", ["skelsim", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        sys.stderr.flush()
        return stop.value.code, *(out.buffer.getvalue().decode("cp1252") for out in streams[1:])

    return run


def test_signs_that_the_console_lacks_get_stand_ins(run):
    status, out, _ = run("compare", "The café has opened", "The café has not opened")
    assert status == 0
    assert "negation: (none) -> not" in out and "café" in out
    assert r"\u732b" in run("skeleton", "The sign says 猫")[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_piped_text_is_read_whatever_the_consoles_encoding(run, encoding):
    out = run("skeleton", "-", "--json", piped="Zoë’s café is open".encode(encoding))[1]
    assert json.loads(out)["text"] == "Zoë’s café is open"


def test_an_endless_pipe_is_refused(run):
    status, _, err = run("skeleton", "-", piped=b"y\n" * 9_000_000)
    assert status == 2 and "over 16,777,216 bytes" in err


@pytest.mark.parametrize("text", ["note*", "~"])
def test_on_windows_a_text_is_no_file_pattern(run, monkeypatch, text):
    Path("notes.txt").touch()
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    assert json.loads(run("skeleton", text, "--json")[1])["text"] == text


def test_escapes_in_errors_and_warnings_are_spelled_out(run):
    Path("in.csv").write_text("\x1b[2JReport\n\nid,\x1b]0;owned\x07\n1,a\n")
    _, _, err = run("score", "in.csv")
    assert r'from "\u001b[2JReport"' in err and r"id, \u001b]0;owned\u0007" in err
    assert "\x1b" not in err


def command(script, *arguments, **options):
    code = f"from skelsim.cli import main\n{script}\nmain()"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], stderr=subprocess.PIPE, text=True, **options
    )
    return done.returncode, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["score", EXAMPLE], ["compare", "a", "b", "--json"]])
def test_a_full_disk_on_standard_output_is_one_message(arguments):
    with Path("/dev/full").open("w") as full:
        found = command("", *arguments, "--threads", "1", stdout=full)
    assert found == (2, "error: can't write the output: No space left on device.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs preexec_fn")
def test_a_closed_input_is_empty_and_closed_messages_stay_out_of_the_output(tmp_path):
    found = command("", "dedupe", "-", preexec_fn=lambda: os.close(0))
    assert found == (2, "error: standard input is empty.\n")
    (tmp_path / "in.csv").write_text("text\nIt rains.\n")
    with (tmp_path / "out.csv").open("w") as out:
        arguments = "dedupe", "in.csv", "--drop", "--threads", "1"
        found = command("", *arguments, cwd=tmp_path, stdout=out, preexec_fn=lambda: os.close(2))
    assert (found, (tmp_path / "out.csv").read_text()) == ((0, ""), "text\nIt rains.\n")


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_file_that_has_no_room_is_one_message(tmp_path, name):
    limit = "import resource as r, sys; sys.dont_write_bytecode = True\n"
    limit += "r.setrlimit(r.RLIMIT_FSIZE, (500, 500))"
    found = command(limit, "score", EXAMPLE, "-o", name, "--threads", "1", cwd=tmp_path)
    assert found == (2, f"error: can't write {name}: File too large.\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments", ["score locked", "search rain --in locked", "index in.csv -o locked"]
)
def test_an_unreadable_folder_is_one_message(run, tmp_path, arguments):
    Path("in.csv").write_text("text\nIt rains.\n")
    run(*arguments.replace("locked", "open").split())  # Its modules are imported while they can be.
    tmp_path.chmod(0o755)
    Path("locked").mkdir(0)
    user = os.geteuid()
    os.seteuid(user or 65534)  # Root may read anything.
    try:
        status, _, err = run(*arguments.split())
    finally:
        os.seteuid(user)
        Path("locked").chmod(0o700)
    assert (status, err.count("\n")) == (2, 1)
    assert "locked" in err and "Permission denied" in err

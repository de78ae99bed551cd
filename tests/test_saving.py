import signal
import subprocess
import sys
from pathlib import Path

import pytest

from skelsim.errors import InputError
from skelsim.saving import save_bytes, whole_file

STALLED_WRITER = """
import sys, pathlib
from skelsim.cli.console import command_line
from skelsim.saving import whole_file
with command_line(), whole_file(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def stop_a_writer(path, number):
    command = [sys.executable, "-c", STALLED_WRITER, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        writer.send_signal(number)
        return writer.wait()


def test_the_next_write_in_the_folder_clears_what_a_killed_writer_left(tmp_path):
    (tmp_path / ".video.part").touch()
    stop_a_writer(tmp_path / "a.csv", signal.SIGKILL)
    assert len(names(tmp_path)) == 2
    save_bytes(tmp_path / "b.csv", b"")
    assert names(tmp_path) == [".video.part", "b.csv"]


def test_a_link_that_leads_to_itself_is_replaced(tmp_path):
    (path := tmp_path / "a.csv").symlink_to(path)
    save_bytes(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_terminated_command_leaves_nothing(tmp_path):
    assert stop_a_writer(tmp_path / "a.csv", signal.SIGTERM) == 143
    assert names(tmp_path) == []


def test_a_running_writer_keeps_its_draft(tmp_path):
    with whole_file(tmp_path / "a.csv") as file:
        file.write(b"slow")
        save_bytes(tmp_path / "a.csv", b"quick")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"slow"]


def refuse(monkeypatch, method, locked):
    """Fail as Windows does when `method` touches a file that Excel has open."""
    real = getattr(Path, method)

    def refusing(*arguments, **options):
        if locked in arguments:
            raise PermissionError(13, "Permission denied")
        return real(*arguments, **options)

    monkeypatch.setattr(Path, method, refusing)


def test_a_file_that_is_open_in_excel_is_refused_before_the_work(tmp_path, monkeypatch):
    (path := tmp_path / "a.csv").touch()
    refuse(monkeypatch, "open", path)
    with pytest.raises(InputError, match="such as Excel, has it open"):
        whole_file(path).__enter__()
    assert names(tmp_path) == ["a.csv"]


def test_if_it_is_opened_during_the_work_the_result_is_kept(tmp_path, monkeypatch):
    (path := tmp_path / "a.csv").write_bytes(b"old")
    refuse(monkeypatch, "replace", path)
    with pytest.raises(InputError, match=r"The result is in new1-a\.csv"):
        save_bytes(path, b"new")
    assert [(tmp_path / name).read_bytes() for name in names(tmp_path)] == [b"old", b"new"]

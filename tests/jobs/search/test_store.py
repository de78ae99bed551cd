import json
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from skelsim import Index, SkelsimWarning
from skelsim.errors import StorageError
from skelsim.jobs.search import store

HERE = Path(__file__).parent
# Written by the first release, with three rows in the graph and one outside. Never write it anew.
FORMAT_1 = HERE / "index-format-1"
FORMAT_2 = HERE / "index-format-2"  # The same rows, and a fifth that was deleted.
STORED = ["the gate is open", "where is my parcel", "café prices rose", "reset my password"]

WRITER = """
import os, signal, sys
from conftest import Overlap
from skelsim.jobs.search import index
folder, model = sys.argv[1], Overlap()
"""
KILLED = """
steps, fsync, replace = [], os.fsync, os.replace
def dying(call):
    def step(*arguments):
        call(*arguments)
        steps.append(call)
        if len(steps) == int(sys.argv[2]):
            os.kill(os.getpid(), signal.SIGKILL)
    return step
os.fsync, os.replace = dying(fsync), dying(replace)
opened = index.Index.load(folder, model)
opened.add(["one new", "two new", "three new"])
opened.delete(map(int, sys.argv[3:]))
opened.save(folder)
"""
ADDING = """
opened = index.Index.load(folder, model)
print(flush=True)
input()
for n in range(15):
    opened.add([f"{sys.argv[2]}{n}"])
    opened.save(folder)
"""


def start(script, *arguments, **streams):
    command = [sys.executable, "-c", WRITER + script, *map(str, arguments)]
    return subprocess.Popen(command, cwd=HERE.parent, **streams)


def all_found(index, texts):
    return [index.search(text, k=1, shortlist=1)[0].text for text in texts] == texts


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_2, tmp_path / "index")


def test_format_2_opens_with_its_own_vectors(folder, model):
    index = Index.load(folder, model)
    assert model.encoded == [] and all_found(index, STORED)
    assert index.search("my parcel")[0].fields == {"id": "002"}


@pytest.mark.parametrize("name", ["index-format-1", "index-52f30bf", "index-format-2"])
@pytest.mark.parametrize("shipped", [True, False])
def test_an_earlier_index_opens_whole_and_rows_can_be_deleted(
    tmp_path, base, make_model, name, shipped
):
    folder = shutil.copytree(HERE / name, tmp_path / "index")
    model = base if shipped else make_model("overlap-1" if name.endswith("1") else "overlap-2")
    with pytest.warns(SkelsimWarning, match="anew"):
        index = Index.load(folder, model)
    assert [*index.records()] == [(n, text, {"id": f"00{n + 1}"}) for n, text in enumerate(STORED)]
    index.delete([1])
    index.save(folder)
    index = Index.load(folder, model)
    assert len(index) == 3 and all_found(index, [STORED[0], *STORED[2:]])
    assert {match.row for match in index.search(STORED[1])} == {0, 2, 3}
    assert not any(b"parcel" in path.read_bytes() for path in folder.iterdir())


def test_writers_keep_each_others_additions_and_deletions(folder, model):
    first, second = Index.load(folder, model), Index.load(folder, model)
    first.add(["by the first"])
    first.delete([0])
    second.add(["withdrawn", "by the second"])
    second.delete([1, 5])
    first.save(folder)
    second.save(folder)
    texts = [record.text for record in Index.load(folder, model).records()]
    assert texts == [*STORED[2:], "by the first", "by the second"]


def test_another_index_is_replaced_only_when_asked(folder, model):
    other = Index.build(["other"], model)
    with pytest.raises(StorageError, match=r"another index.*--add.*--overwrite"):
        other.save(folder)
    assert all_found(Index.load(folder, model), STORED)
    other.save(folder, overwrite=True)
    assert len(Index.load(folder, model)) == 1


@pytest.mark.parametrize(("deleted", "after"), [([], 7), ([0], 6)])
def test_a_kill_at_any_step_leaves_the_old_index_or_the_new(tmp_path, model, deleted, after):
    sizes = []
    for step in count(1):
        folder = shutil.copytree(FORMAT_2, tmp_path / str(step))
        if (status := start(KILLED, folder, step, *deleted).wait()) == 0:
            break
        assert status == -signal.SIGKILL
        index = Index.load(folder, model)
        sizes.append(len(index))
        index.add(["later"])
        index.save(folder)
        assert all_found(Index.load(folder, model), [*STORED[len(deleted) :], "later"])
        assert len(list(folder.iterdir())) == 5
    assert set(sizes) == {4, after}


def test_two_writers_lose_no_row_and_disturb_no_reader(folder, model):
    early = Index.load(folder, model)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with start(ADDING, folder, "a", **pipes) as a, start(ADDING, folder, "b", **pipes) as b:
        a.stdout.readline(), b.stdout.readline()
        a.stdin.write(b"\n"), b.stdin.write(b"\n")
        while None in (a.poll(), b.poll()):
            assert all_found(Index.load(folder, model), STORED)
    index = Index.load(folder, model)
    assert len(index) == 34 and all_found(index, [f"{w}{n}" for w in "ab" for n in range(15)])
    assert len(early) == 4 and all_found(early, STORED)


def test_a_reader_follows_a_writer_who_removes_the_files_under_it(folder, model, monkeypatch):
    writer, read = Index.load(folder, model), store.read_versioned
    writer.delete(0)

    def overtaken(*arguments):
        manifest = read(*arguments)
        monkeypatch.undo()
        writer.save(folder)
        return manifest

    monkeypatch.setattr(store, "read_versioned", overtaken)
    assert [record.text for record in Index.load(folder, model).records()] == STORED[1:]


def test_adding_to_an_index_that_was_replaced_is_refused(folder, model):
    stale = Index.load(folder, model)
    Index.build(["other"], model).save(folder, overwrite=True)
    stale.add(["more"])
    with pytest.raises(StorageError, match="has been replaced"):
        stale.save(folder)
    assert len(Index.load(folder, model)) == 1


def test_saving_onto_an_older_copy_is_refused_and_loses_no_row(folder, model):
    index = Index.load(folder, model)
    index.add(["saved since the copy"])
    index.save(folder)
    shutil.rmtree(folder)
    shutil.copytree(FORMAT_2, folder)
    index.add(["more"])
    with pytest.raises(StorageError, match="has been replaced"):
        index.save(folder)
    index.save(folder, overwrite=True)
    assert all_found(Index.load(folder, model), [*STORED, "saved since the copy", "more"])


@pytest.mark.parametrize("kind", ["json", "rows", "ends", "vectors"])
@pytest.mark.parametrize("harm", ["removed", "cut", "changed"])
def test_damage_is_refused_by_the_files_name(folder, model, kind, harm):
    (path,) = folder.glob(f"*.{kind}")
    content = path.read_bytes()
    path.write_bytes(content[:-9] if harm == "cut" else bytes([content[0] ^ 1]) + content[1:])
    if harm == "removed":
        path.unlink()
    with pytest.raises(StorageError, match=path.name):
        Index.load(folder, model).search("the gate")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3, "shards": 4}, "in format 3.*Upgrade"),
        ({"rows": 3}, "is damaged"),
        ({"dimensions": 100}, "is damaged"),
        ({"stem": "../elsewhere"}, "is damaged.*stem"),
    ],
)
def test_a_newer_or_untrue_manifest_is_refused(folder, model, change, message):
    path = folder / "index.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(StorageError, match=rf"(?=.*index\.json).*{message}"):
        Index.load(folder, model)


@pytest.mark.parametrize("target", ["", "index.json"])
def test_other_files_are_never_written_over(tmp_path, model, target):
    (tmp_path / "index.json").write_text("mine")
    with pytest.raises(StorageError, match="is not an index"):
        Index.build(["a"], model).save(tmp_path / target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]

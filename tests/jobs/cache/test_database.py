import os
import pickle
import random
import shutil
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import pytest

from skelsim import Cache
from skelsim.errors import InputError, StorageError

# Written by the first release that had a cache. Never write it anew.
FORMAT_1 = Path(__file__).parent / "cache-format-1.sqlite"


def prompt(name):
    return f"a{name} b{name} c{name}"


def test_format_1_opens_whole_with_its_own_model_and_with_todays(tmp_path, model, base):
    path = shutil.copy(FORMAT_1, tmp_path)
    for cache in (Cache(path, model), Cache(path, base)):
        chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]
        assert len(cache) == 2
        assert cache.get("where is my parcel").answer == "On its way."
        assert cache.get("Where is my parcel").answer == "On its way."
        assert cache.get(chat, {"tenant": "acme"}).answer == {"text": "Hi."}
    assert model.encoded == ["Where is my parcel"]


def test_what_is_deleted_is_in_none_of_the_files(tmp_path, model):
    cache = Cache(tmp_path / "c", model)
    for forget in (lambda: cache.delete("my secret"), cache.clear):
        cache.put("my secret", "swordfish")
        forget()
        assert not any(b"swordfish" in file.read_bytes() for file in tmp_path.iterdir())


def test_another_model_encodes_once_and_both_can_go_on(tmp_path, make_model):
    old, newer = Cache(tmp_path / "c", make_model()), make_model("overlap-2")
    encode = newer.encode
    newer.encode = lambda texts: encode(texts)[:, 100:] * -1
    for n in range(100):
        old.put(prompt(n), n)
    for _ in range(2):
        new = Cache(tmp_path / "c", newer)
        assert new.get(f"{prompt(7)} please").answer == 7
    assert len(newer.encoded) == 100 + 2
    old.put(prompt("old"), "old")
    new.put(prompt("new"), "new")
    assert new.get(f"{prompt('old')} please").answer == "old"
    assert old.get(f"{prompt('new')} please").answer == "new"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 2", "in format 2.*Upgrade"),
        ("PRAGMA application_id = 0", "another program's database"),
        (None, "is not a database"),
    ],
)
def test_a_file_that_is_not_this_releases_cache_is_left_alone(tmp_path, model, statement, message):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    with closing(sqlite3.connect(path)) as sql:
        sql.execute(statement or "SELECT 1")
    if not statement:
        path.write_text("question,answer\n" * 100)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=rf"{path.name}.*{message}"):
        Cache(path, model)
    assert path.read_bytes() == before


def test_a_deleted_answer_leaves_the_file(tmp_path, model):
    cache = Cache(tmp_path / "c", model)
    cache.put("my secret", "another secret")
    cache.delete("my secret")
    cache.close()
    assert not any(b"secret" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_pickle_shares_the_file(tmp_path, base):
    cache = Cache(tmp_path / "c", base)
    pickle.loads(pickle.dumps(cache)).put("Hello", 1)
    assert cache.get("hello").answer == 1
    with pytest.raises(InputError, match="Give it a path"):
        pickle.dumps(Cache(None, base))


@pytest.mark.parametrize("name", [None, "c"])
def test_threads_share_a_cache(tmp_path, model, name):
    cache = Cache(name and tmp_path / name, model)

    def stored_and_read(n):
        cache.put(prompt(n), n)
        return cache.get(f"{prompt(n)} please").answer

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(stored_and_read, range(200))) == list(range(200))


def write(cache, writer, log):
    """Logs each entry once its last call has returned."""
    with log.open("ab", buffering=0) as acknowledged:
        for n in count():
            name, fate = f"{writer}x{n}", ["kept", "deleted", "expired"][n % 3]
            cache.put(prompt(name), name, ttl=0.001 if fate == "expired" else None)
            if fate == "deleted":
                cache.get(f"{prompt(name)} please")
                cache.delete(prompt(name))
            acknowledged.write(f"{name} {fate}\n".encode())
            time.sleep(0.002)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_four_processes_write_while_one_is_killed_twenty_times(tmp_path, model):
    cache, log, chance = Cache(tmp_path / "c", model), tmp_path / "log", random.Random(0)
    log.touch()

    def start(number):
        writer = get_context("fork").Process(target=write, args=(cache, number, log))
        writer.start()
        return writer

    def check(reader, lines):
        time.sleep(0.002)
        for name, fate in map(str.split, lines):
            for asked in (prompt(name), f"{prompt(name)} please"):
                hit = reader.get(asked)
                assert (hit and hit.answer) == (name if fate == "kept" else None)

    writers = [start(number) for number in range(4)]
    try:
        for number in range(4, 24):
            size = log.stat().st_size
            while log.stat().st_size < size + 200 and all(one.is_alive() for one in writers):
                time.sleep(chance.random() / 100)
            victim = writers.pop(chance.randrange(4))
            victim.kill()
            victim.join()
            assert victim.exitcode == -signal.SIGKILL
            writers.append(start(number))
            check(cache, log.read_text().split("\n")[:-1][-6:])
        assert all(writer.is_alive() for writer in writers)
    finally:
        for writer in writers:
            writer.kill()
            writer.join()
    cache.close()
    lines = log.read_text().splitlines()
    assert len(lines) > 200
    check(Cache(tmp_path / "c", model), lines)
    with closing(sqlite3.connect(tmp_path / "c")) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_file_that_was_made_anew_meanwhile_serves_no_other_scope(tmp_path, model):
    def filled(scope):
        cache = Cache(tmp_path / "c", model)
        for n in range(100):
            cache.put(prompt(n), scope, scope)
        assert cache.get(f"{prompt(7)} please", scope).answer == scope
        return cache

    ours = filled("ours")
    # As before a fork, which keeps what the cache has read.
    ours._database.close()
    (tmp_path / "c").unlink()
    filled("theirs").close()
    assert ours.get(f"{prompt(7)} please", "ours") is None
    ours.close()
    (tmp_path / "c").unlink()
    filled("ours").close()
    assert ours.get(f"{prompt(7)} please", "ours").answer == "ours"

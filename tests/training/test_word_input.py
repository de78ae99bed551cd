import gzip
import os
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from skelsim.errors import InputError
from skelsim.training.inputs import word_input
from skelsim.training.inputs.word_input import load_vectors, train_word2vec

WORDS = ["The", "e-mail", "Paris", "the", "dog", "cat", "Café"]
TABLE = np.arange(14, dtype=np.float32).reshape(7, 2) / 2
TEXT = "".join(f"{word} {a} {b}\n" for word, (a, b) in zip(WORDS, TABLE, strict=True)).encode()


def write(path):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("narrow.txt", "the 9\n")
            archive.writestr("wide.txt", TEXT)
    elif path.suffix == ".bin":
        rows = (f"{w} ".encode() + row.tobytes() for w, row in zip(WORDS, TABLE, strict=True))
        path.write_bytes(b"7 2\n" + b"".join(rows))
    elif path.suffix:
        contents = {".txt": TEXT + b". . . 1 2\n", ".vec": b"7 2\n" + TEXT}
        path.write_bytes(contents.get(path.suffix, gzip.compress(TEXT)))
    else:
        from spacy.vocab import Vocab

        vocab = Vocab()
        for word, row in zip(WORDS, TABLE, strict=True):
            vocab.set_vector(word, row)
        (path / "model").mkdir(parents=True)
        vocab.to_disk(path / "model" / "vocab")


@pytest.mark.parametrize("name", ["v.txt", "v.txt.gz", "v.zip", "v.vec", "v.bin", "package"])
def test_each_format_gives_common_and_needed_words_preferring_lower_case(tmp_path, name):
    write(tmp_path / name)
    words, table = load_vectors(str(tmp_path / name), {"café", "cat", "absent"}, common=2)
    assert words == ["the", "paris", "cat", "café"]
    assert table.dtype == np.float32
    assert table.tolist() == TABLE[[3, 2, 5, 6]].tolist()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.txt", b""),
        ("prose.txt", b"some plain words\n"),
        ("list.txt", b"dog\ncat\n"),
        ("short.txt", b"a 1 2\nb 1\n"),
        ("nan.txt", b"a nan 2\n"),
        ("cut.gz", gzip.compress(TEXT, mtime=0)[:30]),
        ("bad.zip", TEXT),
        ("cut.bin", b"7 2\nthe 12"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*--vectors"):
        load_vectors(str(tmp_path / name), [])


@pytest.mark.parametrize("name", ["", "missing"])
def test_a_path_with_no_vectors_names_the_options(tmp_path, name):
    with pytest.raises(InputError, match="spaCy package"):
        load_vectors(str(tmp_path / name), [])


def test_a_missing_binary_file_is_not_handed_to_gensim(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        load_vectors(str(tmp_path / "missing.bin"), [])


def test_glove_is_downloaded_once_and_a_failure_names_the_flag(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setattr(word_input, "GLOVE_URL", f"http://127.0.0.1:{server.server_port}/v.zip")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            with pytest.raises(InputError, match=r"404.*--vectors"):
                load_vectors(None, [])
            write(tmp_path / "v.zip")
            assert load_vectors(None, ["dog"], 0)[0] == ["dog"]
            (tmp_path / "v.zip").unlink()
            assert load_vectors(None, ["cat"], 0)[0] == ["cat"]
        finally:
            server.shutdown()


def test_word2vec_keeps_rare_words_and_repeats_in_another_process():
    sentences = [["a", "dog", "runs"], ["a", "cat", "sits"]] * 200 + [["once"]]
    words, table = train_word2vec(sentences, 8, seed=3)
    assert sorted(words) == ["a", "cat", "dog", "once", "runs", "sits"]
    assert table.shape == (6, 8)
    assert not np.array_equal(table, train_word2vec(sentences, 8, seed=4)[1])
    code = (
        "from skelsim.training.inputs.word_input import train_word2vec\n"
        f"words, table = train_word2vec({sentences}, 8, 3); print(words, table.tobytes().hex())"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == f"{words} {table.tobytes().hex()}"


def test_words_that_are_also_spacys_own_symbols_have_their_vectors(tmp_path):
    from spacy.vocab import Vocab

    vocab = Vocab()
    for word, row in zip(["agent", "mark", "dog"], TABLE, strict=False):
        vocab.set_vector(word, row)
    vocab.to_disk(tmp_path / "vocab")
    words, table = load_vectors(str(tmp_path), [])
    assert (words, table.tolist()) == (["agent", "mark", "dog"], TABLE[:3].tolist())

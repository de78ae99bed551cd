"""Word vectors for the paper's word input: pretrained ones, and word2vec trained here."""

import gzip
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pooch

from skelsim.errors import InputError
from skelsim.text.words import word_keys

GLOVE_URL = "https://nlp.stanford.edu/data/glove.840B.300d.zip"
_OPTIONS = "--vectors takes a GloVe or word2vec file, a spaCy package's folder, or base."
# A word, and its numbers. Those of a text file are parsed only if the word is kept.
Entry = tuple[str, bytes | np.ndarray]


def load_vectors(
    source: str | None, needed: Collection[str], common: int = 100_000
) -> tuple[list[str], np.ndarray]:
    """Word keys and their float32 rows: those of `needed` in the source, and its `common` first.

    `source` is a GloVe or word2vec text file (also .gz or .zip), a binary word2vec file (.bin or
    .bin.gz) or a spaCy package's folder, all of which list the commonest words first. None
    downloads GloVe, once.
    """
    path = _download_glove() if source is None else Path(source)
    if not path.exists():
        raise InputError(f"{path} does not exist. {_OPTIONS}")
    read = _binary_entries if path.name.endswith((".bin", ".bin.gz")) else _text_entries
    entries = _spacy_entries(path) if path.is_dir() else read(path)
    try:
        rows = _choose(entries, set(needed), common)
        table = np.stack(list(rows.values()))
    except (OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"no word vectors could be read from {path}: {error}. {_OPTIONS}"
        ) from error
    if not np.isfinite(table).all():
        raise InputError(f"{path} holds numbers that are not finite. {_OPTIONS}")
    return list(rows), table


def _choose(entries: Iterable[Entry], needed: set[str], common: int) -> dict[str, np.ndarray]:
    """Each key's lower-case entry, or failing that its first."""
    rows: dict[str, np.ndarray] = {}
    settled = set()
    for word, row in entries:
        key = word.lower() if word.isascii() else " ".join(word_keys(word))
        if key in rows:
            wanted = word == word.lower() and key not in settled
        else:
            # "e-mail" is three words to us, so its vector would never be looked up.
            wanted = key in needed or (len(rows) < common and word_keys(key) == [key])
        if wanted:
            rows[key] = np.array(row.split() if isinstance(row, bytes) else row, np.float32)
            if word == word.lower():
                settled.add(key)
    return rows


def _open(path: Path) -> Any:
    if path.suffix != ".zip":
        return gzip.open(path) if path.suffix == ".gz" else path.open("rb")
    with zipfile.ZipFile(path) as archive:
        # An archive may hold several widths: the widest is the largest.
        return archive.open(max(archive.infolist(), key=lambda member: member.file_size))


def _text_entries(path: Path) -> Iterator[Entry]:
    width = 0
    with _open(path) as file:
        for number, line in enumerate(file, 1):
            word, _, row = line.rstrip().partition(b" ")
            if not line.strip() or (number == 1 and word.isdigit() and row.isdigit()):
                continue
            found = row.count(b" ") + 1
            width = width or found
            if found < width or not row:
                raise ValueError(f"line {number} is not a word and {width} numbers")
            # More fields mean a phrase, such as ". . ." in GloVe 840B.
            if found == width:
                yield word.decode(errors="replace"), row


def _binary_entries(path: Path) -> Iterator[Entry]:
    from gensim.models import KeyedVectors

    loaded = KeyedVectors.load_word2vec_format(str(path), binary=True, unicode_errors="replace")
    yield from zip(loaded.index_to_key, loaded.vectors, strict=True)


def _spacy_entries(path: Path) -> Iterator[Entry]:
    index = next(path.glob("**/vocab/key2row"), None)
    if index is None:
        raise ValueError("it holds no vocab/key2row")
    if find_spec("spacy") is None:
        raise ValueError("reading it needs spaCy (pip install spacy)")
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(index.parent, exclude=["lookups"])
    for key, row in vocab.vectors.items():
        if key in vocab.strings:
            yield vocab.strings[key], row


def _download_glove() -> Path:
    try:
        cache = pooch.os_cache("skelsim")
        name = GLOVE_URL.rpartition("/")[2]
        return Path(pooch.retrieve(GLOVE_URL, None, name, cache, progressbar=True))
    except OSError as error:
        raise InputError(
            f"GloVe could not be downloaded from {GLOVE_URL} ({error}). Use vectors that you "
            f"have: {_OPTIONS}"
        ) from error

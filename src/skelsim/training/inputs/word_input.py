"""The paper's word input (4.1.3): frozen tables of pretrained vectors, word2vec and λ."""

import gzip
import json
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pooch

from skelsim.errors import InputError
from skelsim.model.loading import load
from skelsim.runtime.arrays import Keys, norms, quantised, unit
from skelsim.runtime.readers import WordReader
from skelsim.text.tagger import tag
from skelsim.text.words import word_keys
from skelsim.training.recipe import InputSettings

GLOVE_URL = "https://nlp.stanford.edu/data/glove.840B.300d.zip"
_OPTIONS = "--vectors takes a GloVe or word2vec file, a spaCy package's folder, or base."
# A word, and its numbers. Those of a text file are parsed only if the word is kept.
Entry = tuple[str, bytes | np.ndarray]
RATES = Path(__file__).with_name("skeleton_rates.json")


def word_reader(
    sentences: Sequence[Keys], vectors: str | None, settings: InputSettings, seed: int
) -> WordReader:
    """The paper's input: `vectors`, and word2vec on the sentences and on their tags."""
    needed = {key for keys in sentences for key in keys}
    pretrained = load_vectors(vectors, needed, settings.common_words)
    trained = train_word2vec(sentences, settings.word2vec, seed)
    tags, tag_vectors = train_word2vec(list(map(tag, sentences)), settings.pos, seed)
    rates = skeleton_rates()
    tags_in_all = [*tags, *sorted(rates.keys() - set(tags))]
    words = list(dict.fromkeys([*trained[0], *pretrained[0]]))
    # Every source is brought to one size of entry, so that none drowns the others.
    size = settings.length / np.sqrt(pretrained[1].shape[1])
    table = np.hstack([_spread(words, *source, size) for source in (pretrained, trained)])
    tables = quantised(table) | {
        "tags": _spread(tags_in_all, tags, tag_vectors, size),
        "prior": np.array([0, *(rates.get(name, 0) for name in tags_in_all)], np.float32),
    }
    return WordReader(json.dumps({"words": words, "tags": tags_in_all}), tables)


def skeleton_rates() -> dict[str, float]:
    """λ (eq. 2): the share of each tag's words that are in model-labelled skeletons."""
    return json.loads(RATES.read_bytes())


def train_word2vec(
    sentences: Sequence[Sequence[str]], width: int, seed: int
) -> tuple[list[str], np.ndarray]:
    """Every word of the sentences, and its skip-gram vector. A seed always gives the same bits."""
    from gensim.models import Word2Vec

    # More workers would race for the weights.
    model = Word2Vec(sentences, vector_size=width, min_count=1, sg=1, seed=seed, workers=1)
    return list(model.wv.index_to_key), model.wv.vectors


def _spread(names: list[str], known: list[str], rows: np.ndarray, size: float) -> np.ndarray:
    """A zero row, then each name's row, or zeros; centred, and scaled to entries of `size`."""
    rows = rows - rows.mean(0)
    rows *= size * np.sqrt(rows.shape[1]) / max(norms(rows).mean(), 1e-12)
    position = {name: i for i, name in enumerate(names, 1)}
    table = np.zeros((len(names) + 1, rows.shape[1]), np.float32)
    table[[position[name] for name in known]] = rows
    return table


def load_vectors(
    source: str | None, needed: Collection[str], common: int = 100_000
) -> tuple[list[str], np.ndarray]:
    """Word keys and their float32 rows: those of `needed` in the source, and its `common` first.

    `source` is a GloVe or word2vec text file (also .gz or .zip), a binary word2vec file (.bin or
    .bin.gz) or a spaCy package's folder, all of which list the commonest words first; or "base".
    None downloads GloVe, once.
    """
    if source == "base":
        return _base_vectors(needed, common)
    named = GLOVE_URL if source is None else source
    try:
        rows = _choose(_entries(source), set(needed), common)
        table = np.stack(list(rows.values()))
    except (OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"can't read word vectors from {named}: {error}. {_OPTIONS}") from error
    if not np.isfinite(table).all():
        raise InputError(f"{named} holds numbers that are not finite. {_OPTIONS}")
    return list(rows), table


def _base_vectors(needed: Collection[str], common: int) -> tuple[list[str], np.ndarray]:
    base = load("base")
    whole = list(filter(str.isalnum, json.loads(base._folder.vocabulary)["model"]["vocab"]))
    words = list(dict.fromkeys([*sorted(needed), *whole[:common]]))
    return words, unit(base._word_vectors(words))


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


def _spacy_entries(path: Path) -> Iterator[Entry]:
    if not (index := next(path.glob("**/vocab/key2row"), None)):
        raise ValueError("it holds no vocab/key2row")
    if find_spec("spacy") is None:
        raise ValueError("reading it needs spaCy (pip install spacy)")
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(index.parent, exclude=["lookups"])
    for key, row in vocab.vectors.items():
        if key in vocab.strings:
            yield vocab.strings[key], row


def _entries(source: str | None) -> Iterator[Entry]:
    if source is None:
        name, cache = GLOVE_URL.rpartition("/")[2], pooch.os_cache("skelsim")
        source = pooch.retrieve(GLOVE_URL, None, name, cache, progressbar=True)
    # gensim would take a name that is no file's for an address to fetch.
    if not (path := Path(source)).exists():
        raise ValueError("it does not exist")
    if path.is_dir():
        return _spacy_entries(path)
    if not path.name.endswith((".bin", ".bin.gz")):
        return _text_entries(path)
    from gensim.models import KeyedVectors

    loaded = KeyedVectors.load_word2vec_format(str(path), binary=True, unicode_errors="replace")
    return zip(loaded.index_to_key, loaded.vectors, strict=True)

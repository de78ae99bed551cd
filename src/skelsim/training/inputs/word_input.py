"""The paper's word input (4.1.3): the frozen tables that its reader holds."""

import json
from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
from tokenizers import Tokenizer

from skelsim.model.loading import locate
from skelsim.runtime.arrays import Keys, norms, quantised, unit
from skelsim.runtime.folder import read_folder
from skelsim.runtime.readers import SubwordReader, WordReader
from skelsim.text.tagger import tag
from skelsim.training.inputs.skeletons import skeleton_rates
from skelsim.training.inputs.vectors import load_vectors
from skelsim.training.recipe import InputSettings


def word_reader(
    sentences: Sequence[Keys], vectors: str | None, settings: InputSettings, seed: int
) -> WordReader:
    """The paper's input: `vectors`, and word2vec on the sentences and on their tags."""
    needed = {key for keys in sentences for key in keys}
    load = _base_vectors if vectors == "base" else partial(load_vectors, vectors)
    pretrained = load(needed, settings.common_words)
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


def _base_vectors(needed: Collection[str], common: int) -> tuple[list[str], np.ndarray]:
    folder = read_folder(locate("base"))
    reader = SubwordReader(folder.vocabulary, folder.section("input"), None)
    vocabulary = Tokenizer.from_str(folder.vocabulary).get_vocab()
    whole = [word for word in sorted(vocabulary, key=vocabulary.__getitem__) if word.isalnum()]
    words = list(dict.fromkeys([*sorted(needed), *whole[:common]]))
    return words, unit(reader.embed([(word,) for word in words]))

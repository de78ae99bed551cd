"""A `FormReader`'s thesaurus, from WordNet's commonest senses of the vocabulary's words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from factory.edits.wordnet import records
from skelsim.runtime.clues import Kinship
from skelsim.runtime.folder import Arrays

_PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_ENDINGS = {
    "noun": ["s:", "es:", "ies:y", "men:man"],
    "verb": ["s:", "es:", "ies:y", "ed:e", "ed:", "ing:e", "ing:"],
    "adj": ["er:e", "er:", "est:e", "est:"],
}
_SENSES = 3
_LEVELS_UP = 3
_LARGEST_FAMILY = 40
_MIRRORED = {Kinship.WIDER: Kinship.NARROWER}


class _Synset(NamedTuple):
    """links: by WordNet's pointer symbol, the synsets that it points to."""

    words: list[str]
    links: dict[str, list[str]]


def thesaurus_tables(wordnet: Path, vocabulary: Mapping[str, int]) -> Arrays:
    """The tables for a tokenizer's vocabulary."""
    synsets, uses = _read(wordnet, vocabulary)
    roots = np.arange(len(vocabulary), dtype=np.uint16)
    for word, base in _dictionary_forms(wordnet, vocabulary, uses).items():
        roots[vocabulary[word]] = vocabulary[base]
    related: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for words, others, kinship in _relations(synsets):
        for pair in product(words, others):
            one, other = (int(roots[vocabulary[word]]) for word in pair)
            related[one][other] |= kinship
            related[other][one] |= _MIRRORED.get(kinship, kinship)
    rows = [sorted(related[root].items()) for root in range(len(vocabulary))]
    return {
        "roots": roots,
        "relatives_from": np.array([0, *accumulate(map(len, rows))], np.int32),
        "relatives": np.array([other for row in rows for other, _ in row], np.uint16),
        "kinships": np.array([kinship for row in rows for _, kinship in row], np.uint8),
    }


def _read(folder: Path, vocabulary: Mapping[str, int]) -> tuple[dict[str, _Synset], dict]:
    """The synsets, each with the words that it is a common sense of; and each word's number of
    attested senses, by part of speech.
    """
    synsets, uses = {}, {}
    for part, letter in _PARTS.items():
        common = defaultdict(list)
        for record in records(folder / f"index.{part}"):
            word, senses = record[0], record[-int(record[2]) :]
            if word in vocabulary:
                attested = int(record[-len(senses) - 1])
                uses[word, part] = attested + 0.5
                for offset in senses[: max(min(attested, _SENSES), 1)]:
                    common[offset].append(word)
        for record in records(folder / f"data.{part}"):
            start = 5 + 2 * int(record[3], 16)
            links = defaultdict(list)
            for at in range(start, start + 4 * int(record[start - 1]), 4):
                symbol, offset, target = record[at : at + 3]
                links[symbol].append(offset + target.replace("s", "a"))
            synsets[record[0] + letter] = _Synset(common[record[0]], links)
    return synsets, uses


def _dictionary_forms(folder: Path, vocabulary: Mapping[str, int], uses: dict) -> dict[str, str]:
    """Each word's likeliest dictionary form: itself, unless another is attested more."""
    options = defaultdict(list)
    for (word, _), count in uses.items():
        options[word].append((count, word))
    for part, endings in _ENDINGS.items():
        pairs = [(record[0], record[1]) for record in records(folder / f"{part}.exc")]
        for old, new in (ending.split(":") for ending in endings):
            fitting = (
                word for word in vocabulary if word.endswith(old) and len(word) > len(old) + 2
            )
            pairs += [(word, word.removesuffix(old) + new) for word in fitting]
        for word, base in pairs:
            if word in vocabulary and (base, part) in uses:
                options[word].append((uses[base, part] + 0.1, base))
    return {word: max(found)[1] for word, found in options.items()}


def _relations(synsets: dict[str, _Synset]) -> Iterator[tuple[list[str], list[str], Kinship]]:
    def linked(starts: list[_Synset], *symbols: str) -> list[_Synset]:
        return [synsets[name] for s in starts for symbol in symbols for name in s.links[symbol]]

    def words(found: list[_Synset]) -> list[str]:
        return [word for synset in found for word in synset.words]

    for name, synset in synsets.items():
        if not (own := synset.words):
            continue
        # An adjective's near synonyms hang on one head word, which holds the opposite.
        alike = linked([synset], "&") if name[-1] == "a" else []
        yield own, own + words(alike), Kinship.SYNONYM
        yield own, words(linked([synset, *alike], "!")), Kinship.OPPOSITE
        for word, other in product(own, words(linked([synset], "+", "\\"))):
            if word[:3] == other[:3]:
                yield [word], [other], Kinship.FAMILY
        above = linked([synset], "@", "@i")
        if len(sisters := words(linked(above, "~", "~i"))) <= _LARGEST_FAMILY:
            yield own, [word for word in sisters if word not in own], Kinship.SISTER
        for _ in range(_LEVELS_UP if name[-1] == "n" else 1):
            yield own, words(above), Kinship.WIDER
            above = linked(above, "@")

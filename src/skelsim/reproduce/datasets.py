"""SICK, STS-B and MSRvid: found in the data folder, or downloaded into it."""

import random
import sys
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import pooch

from skelsim.errors import InputError
from skelsim.runtime.arrays import Keys
from skelsim.tables import read_labelled
from skelsim.text.analysis import Text
from skelsim.training.inputs.examples import Example

SOURCES = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
SKELETONS = Path(__file__).with_name("sick_skeletons.tsv")


class Pair(NamedTuple):
    """A labelled pair; `id` is SICK's, and 0 elsewhere."""

    text_a: str
    text_b: str
    label: float
    id: int


class Dataset(NamedTuple):
    """A benchmark's three splits, and its lowest score. The highest is 5."""

    train: list[Pair]
    dev: list[Pair]
    test: list[Pair]
    lowest: int

    def examples(self, pairs: list[Pair]) -> list[Example]:
        low, span = self.lowest, 5 - self.lowest
        return [Example(Text(a).keys, Text(b).keys, (y - low) / span) for a, b, y, _ in pairs]


def read_dataset(data: Path, name: str, most: int = 0) -> Dataset:
    """The splits; with `most`, a seeded sample of that many pairs from each."""
    fetch(data / name, SOURCES[name])
    files = [file["name"] for file in SOURCES[name]["files"]]
    splits = [_read(data / name / file) for file in files if ".gs." not in file]
    if name == "msrvid":
        # The paper's 1000/250/250 split is not published.
        pairs = splits[0] + splits[1]
        random.Random(0).shuffle(pairs)
        sixth = len(pairs) // 6
        splits = [pairs[2 * sixth :], pairs[:sixth], pairs[sixth : 2 * sixth]]
    if most:
        splits = [random.Random(0).sample(split, min(most, len(split))) for split in splits]
    return Dataset(splits[0], splits[1], splits[2], lowest=1 if name == "sick" else 0)


def sentences(pairs: list[Pair]) -> list[Keys]:
    """Both texts of each pair, as the networks read them."""
    return [Text(text).keys for pair in pairs for text in pair[:2]]


def role_pairs() -> list[Pair]:
    """Passives, labelled 1, and role swaps, labelled 0: those of labels/validation.tsv."""
    return _read(Path(__file__).with_name("role_pairs.tsv"), "verdict")


def reference_skeletons() -> dict[int, tuple[str, str]]:
    """By pair id, for SICK trial and test: each side's model-labelled skeleton, as 0s and 1s."""
    return {int(pair): (a, b) for pair, a, b in map(str.split, SKELETONS.read_text().splitlines())}


def fetch(folder: Path, source: dict[str, Any]) -> None:
    """Download the files that `folder` lacks, after showing their licence."""
    missing = [file for file in source["files"] if not (folder / file["name"]).exists()]
    if missing:
        print(f"Downloading into {folder}. {source['licence']}", file=sys.stderr)
    for file in missing:
        url, path = source["place"] + file.get("remote", file["name"]), folder / file["name"]
        try:
            pooch.retrieve(url, file["sha256"], path.name, path.parent)
        except (OSError, ValueError) as error:
            raise InputError(f"can't download {url} ({error}). Put a copy at {path}.") from None


def _read(path: Path, label: str | None = None) -> list[Pair]:
    pairs = read_labelled(path, label=label)
    ids = map(int, pairs.ids or ["0"] * len(pairs.labels))
    return list(map(Pair, pairs.texts_a, pairs.texts_b, pairs.labels, ids))

"""SICK, STS-B and MSRvid: found in the data folder, or downloaded into it."""

import random
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pooch

from skelsim.errors import InputError
from skelsim.tables import read_labelled
from skelsim.training.inputs.examples import Example, keys_of

HOST = "https://raw.githubusercontent.com/"


class Source(NamedTuple):
    """files: by path below the set's folder, the path below `place` and the SHA-256."""

    licence: str
    place: str
    files: dict[str, tuple[str, str]]


def _same_names(checksums: dict[str, str]) -> dict[str, tuple[str, str]]:
    return {name: (name, checksum) for name, checksum in checksums.items()}


SOURCES = {
    "sick": Source(
        "SICK (Marelli et al. 2014) is under CC BY-NC-SA 3.0: not for commercial use.",
        "brmson/dataset-sts/e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081/data/sts/sick2014/",
        _same_names(
            {
                "SICK_train.txt": "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e",
                "SICK_trial.txt": "5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56",
                "SICK_test_annotated.txt": "2b8aa806658d6fc23c6824c83776c2d4fee7556000817b5ec0f982861413b7d0",
            }
        ),
    ),
    "stsb": Source(
        "STS-B (Cer et al. 2017) has its scores under CC BY-SA 4.0, and its text under its "
        "sources' terms, in part Microsoft Research's.",
        "sudha93/semanticTextualSimilarity/f1ecd82418d9b84e48baef14d499d0fc23430360/stsbenchmark/",
        _same_names(
            {
                "sts-train.csv": "fbe68f39a712ff9e80d48906d62547bde42a8154a37dfb5ad78002f29a810fb3",
                "sts-dev.csv": "5d7e944d8b02734b07bfdb5df67db3420c64bed153fcaa1ba47ad03480cf4234",
                "sts-test.csv": "affe45928a66ee5a708531233c95b7dacbbdc57f974f002a3d32ea0180cf816a",
            }
        ),
    ),
    "msrvid": Source(
        "MSRvid (Agirre et al. 2012; Chen and Dolan 2011) is under Microsoft Research's terms, "
        "for research use.",
        "Laiaborrell/IHLT-project/332f940197002df9be0cd87828f3336deb8e860b/",
        {
            "train/STS.input.MSRvid.txt": (
                "train/STS.input.MSRvid.txt",
                "06e8689cf0eba38a45475021bd50be3d06c543304533eeac526f9b58ce91fc29",
            ),
            "train/STS.gs.MSRvid.txt": (
                "train/STS.gs.MSRvid.txt",
                "00d4118c99db24ec70d84c61aefdd0b7c91a7961ddab0cecdbde3d48d6a750a6",
            ),
            "test/STS.input.MSRvid.txt": (
                "test-gold/STS.input.MSRvid.txt",
                "476d14034a241f71b832e4ae557dd6cdbe265b57c915570a2583f93b4456948d",
            ),
            "test/STS.gs.MSRvid.txt": (
                "test-gold/STS.gs.MSRvid.txt",
                "9c6096c6bcfb0144c8bbddb00900ca9198c88498630cd0c8f08d18365f1d7150",
            ),
        },
    ),
}


class Pair(NamedTuple):
    """A labelled pair; `id` is SICK's, and 0 elsewhere."""

    text_a: str
    text_b: str
    label: float
    id: int


@dataclass(frozen=True)
class Dataset:
    """A benchmark's three splits, and its lowest score. The highest is 5."""

    train: list[Pair]
    dev: list[Pair]
    test: list[Pair]
    lowest: int

    def examples(self, pairs: list[Pair]) -> list[Example]:
        """The pairs as a network learns from them."""
        span = 5 - self.lowest
        return [Example(keys_of(a), keys_of(b), (y - self.lowest) / span) for a, b, y, _ in pairs]


def read_dataset(data: Path, name: str, most: int | None = None) -> Dataset:
    """The splits; with `most`, a seeded sample of that many pairs from each."""
    fetch(data / name, SOURCES[name])
    splits = [_read(data / name / file) for file in SOURCES[name].files if ".gs." not in file]
    if name == "msrvid":
        # The paper's 1000/250/250 split is not published.
        pairs = splits[0] + splits[1]
        random.Random(0).shuffle(pairs)
        sixth = len(pairs) // 6
        splits = [pairs[2 * sixth :], pairs[:sixth], pairs[sixth : 2 * sixth]]
    if most:
        splits = [random.Random(0).sample(split, min(most, len(split))) for split in splits]
    return Dataset(splits[0], splits[1], splits[2], lowest=1 if name == "sick" else 0)


def role_pairs() -> list[Pair]:
    """Passives, labelled 1, and role swaps, labelled 0: those of labels/validation.tsv."""
    pairs = read_labelled(Path(__file__).with_name("role_pairs.tsv"), "text_a", "text_b", "verdict")
    return [Pair(*row, 0) for row in zip(pairs.texts_a, pairs.texts_b, pairs.labels, strict=True)]


def fetch(folder: Path, source: Source, host: str = HOST) -> None:
    """Download the files that `folder` lacks, after showing their licence."""
    missing = {name: file for name, file in source.files.items() if not (folder / name).exists()}
    if missing:
        print(f"Downloading into {folder}. {source.licence}", file=sys.stderr)
    for name, (remote, checksum) in missing.items():
        url, path = host + source.place + remote, folder / name
        try:
            pooch.retrieve(url, f"sha256:{checksum}", path.name, path.parent)
        except (OSError, ValueError) as error:
            raise InputError(f"can't download {url} ({error}). Put a copy at {path}.") from None


def _read(path: Path) -> list[Pair]:
    pairs = read_labelled(path)
    ids = map(int, pairs.ids or ["0"] * len(pairs.labels))
    return list(map(Pair, pairs.texts_a, pairs.texts_b, pairs.labels, ids))

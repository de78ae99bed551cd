"""The sets that people wrote and labelled. One half of each is for choosing, one for reporting."""

from pathlib import Path
from typing import Literal
from zlib import crc32

from factory.corpus import read_rows
from skelsim.text.analysis import Text
from skelsim.text.words import MAX_CHARACTERS
from skelsim.training.inputs.examples import Example

Half = Literal["choosing", "reporting"]


def human_rows(data: Path, name: str, half: Half) -> list[dict[str, str]]:
    """Rows that share their first text stay together. Those past our limit are left out."""
    rows = read_rows(data / "human" / f"{name}.tsv.gz")
    rows = [row for row in rows if max(map(len, row.values())) <= MAX_CHARACTERS]
    return [row for row in rows if crc32(row["text_a"].encode()) % 2 == (half == "reporting")]


def human_examples(data: Path, name: str, most: int) -> list[Example]:
    """The first rows of the half for choosing."""
    examples = []
    for row in human_rows(data, name, "choosing")[:most]:
        a, b, label = Text(row["text_a"]).forms, Text(row["text_b"]).forms, row["label"]
        if label.isdecimal():
            examples.append(Example(a, b, same=float(label)))
        else:
            entails, contradicts = float(label == "entailment"), float(label == "contradiction")
            examples.append(Example(a, b, entails=entails, contradicts=contradicts))
    return examples

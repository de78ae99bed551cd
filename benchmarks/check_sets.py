"""The sets on which `check` is measured, each cut in two: to choose weights on, and to report."""

import random
import zlib
from pathlib import Path
from typing import NamedTuple

from skelsim.tables import open_table


class Case(NamedTuple):
    source: str
    claim: str
    supported: bool
    held_out: bool


def read_cases(data: Path, name: str) -> list[Case]:
    """`answers`, `summaries` or `entailment`, shuffled.

    Rows that share a reference, an article or a premise fall in the same half.
    """
    with open_table(data / "human" / f"{name}.tsv.gz") as table:
        rows = [row.cells for row in table]
    cases = []
    for a, b, label in rows:
        source, claim = (b, a) if name == "answers" else (a, b)
        held_out = zlib.crc32(a.encode()) % 2 == 1
        cases.append(Case(source, claim, label in ("1", "entailment"), held_out))
    random.Random(0).shuffle(cases)
    return cases

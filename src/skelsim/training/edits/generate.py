"""Writing and reading the file of edits."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random

from skelsim.training.corpus import read_lines
from skelsim.training.edits.catalogue import catalogue
from skelsim.training.edits.sources import is_editable, parse
from skelsim.training.edits.stacking import Edit, Source, Stacker
from skelsim.training.edits.wordnet import read_wordnet

_NATURAL_SHARE = 0.15


def generate_edits(
    sentences: Sequence[str],
    paraphrases: Sequence[tuple[str, str]],
    parser: Path | str,
    wordnet: Path,
    work: Path,
    count: int,
    seed: int,
) -> Path:
    """Write up to `count` edited pairs to `work/edits.jsonl.gz`.

    `sentences` come from `pick_sentences`. Of each pair of `paraphrases`, the second text is
    edited and set against the first; it also serves as a plain source.
    """
    work.mkdir(parents=True, exist_ok=True)
    rng = Random(seed)
    texts = sorted({text for _, text in paraphrases if is_editable(text)})
    reworded = dict(zip(texts, parse(texts, parser, work), strict=True))
    parsed = [*parse(sentences, parser, work), *reworded.values()]
    plain = [Source(s) for s in parsed if s.is_sound]
    natural = [
        Source(reworded[b], a) for a, b in paraphrases if b in reworded and reworded[b].is_sound
    ]
    vocabulary = {node.lemma for s in parsed for node in s.nodes if node.tag[:3] != "NNP"}
    stacker = Stacker(catalogue(parsed, read_wordnet(wordnet, vocabulary)), rng)
    edits = list(stacker.draw(natural, round(count * _NATURAL_SHARE)))
    edits += stacker.draw(plain, count - len(edits))
    rng.shuffle(edits)
    path, partial = work / "edits.jsonl.gz", work / "edits.part"
    lines = "".join(json.dumps(asdict(edit)) + "\n" for edit in edits)
    partial.write_bytes(gzip.compress(lines.encode(), compresslevel=5, mtime=0))
    return partial.replace(path)


def read_edits(path: Path) -> list[Edit]:
    return [Edit(**json.loads(line)) for line in read_lines(path)]

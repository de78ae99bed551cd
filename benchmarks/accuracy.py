"""Both models beside all-MiniLM-L6-v2 and wordllama, on the same sets.

    python benchmarks/accuracy.py --data $DATA --cases $CASES

Each model's figures are added to --output as they arrive, and the table is printed from there.
"""

import argparse
import json
import random
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import peers

import skelsim
from skelsim.metrics import auc, spearman
from skelsim.pipeline.roles import ud_roles
from skelsim.results import KINDS, ROLES
from skelsim.tables import open_table, read_labelled
from skelsim.training.validation import role_f1

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "benchmarks/results/accuracy.json"
PEERS = {"all-MiniLM-L6-v2": peers.sentence_transformer, "wordllama": peers.wordllama}
SAMPLE = 1500
Figures = dict[str, float]


class Pairs(NamedTuple):
    a: list[str]
    b: list[str]
    labels: np.ndarray


def read(path: Path, label: str | None = None, most: int | None = None) -> Pairs:
    pairs = read_labelled(path, label=label)
    rows = list(zip(pairs.texts_a, pairs.texts_b, pairs.labels, strict=True))
    if most and len(rows) > most:
        rows = random.Random(0).sample(rows, most)
    a, b, labels = map(list, zip(*rows, strict=True))
    return Pairs(a, b, np.array(labels))


class Sets:
    """The test sets or, for choosing between models, the validation sets."""

    def __init__(self, data: Path, cases: Path | None) -> None:
        split, sick = ("test", "test_annotated") if cases else ("dev", "trial")
        self.stsb = read(data / "stsb" / f"sts-{split}.csv")
        self.graded = {
            "STS-B, Spearman": self.stsb,
            "SICK, Spearman": read(data / "sick" / f"SICK_{sick}.txt"),
            "SemRel, Spearman": read(data / "semrel" / "train.tsv.gz", most=SAMPLE),
            "STS extra, Spearman": read(data / "sts-extra" / "train.tsv.gz", most=SAMPLE),
        }
        self.paws = read(data / "paws" / "dev.tsv.gz") if cases else None
        self.treebank = data / "ud-ewt" / f"en_ewt-ud-{split}.conllu.gz"
        validation = ROOT / "labels" / "validation.tsv"
        self.validation = read(validation, "verdict")
        path = cases / "meaning.tsv" if cases else validation
        self.meaning = read(path, "verdict")
        with open_table(path) as table:
            self.kinds = np.array([row.cells[table.columns.index("kind")] for row in table])


def balanced_accuracy(said: np.ndarray, same: np.ndarray) -> float:
    return float(said[same == 1].mean() + (~said[same == 0]).mean()) / 2


def cosines(encode: Callable[[Sequence[str]], np.ndarray], pairs: Pairs) -> np.ndarray:
    row = {text: i for i, text in enumerate(dict.fromkeys(pairs.a + pairs.b))}
    vectors = encode(list(row))
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors[[row[a] for a in pairs.a]] * vectors[[row[b] for b in pairs.b]]).sum(1)


def ranking(scores: np.ndarray, sets: Sets) -> Figures:
    """How often a true paraphrase outranks a near-copy, over every two such pairs of the set."""
    chosen = np.isin(sets.kinds, ["paraphrase", "negation", "antonym"])
    return {
        "paraphrase above negated or opposite": auc(scores[chosen], sets.meaning.labels[chosen])
    }


def measure_peer(name: str, sets: Sets) -> Figures:
    """A peer's verdict is its cosine, at the threshold that is best on our validation set."""
    peer = PEERS[name]()
    encode = getattr(peer, "encode", None) or peer.embed
    figures = {
        k: spearman(cosines(encode, pairs), pairs.labels) for k, pairs in sets.graded.items()
    }
    figures["STS-B, Spearman of the cosine"] = figures["STS-B, Spearman"]
    if sets.paws:
        figures["PAWS, AUC"] = auc(cosines(encode, sets.paws), sets.paws.labels)
    tuning, found = cosines(encode, sets.validation), cosines(encode, sets.meaning)
    best = max(tuning, key=lambda cut: balanced_accuracy(tuning >= cut, sets.validation.labels))
    figures["verdict, balanced accuracy"] = balanced_accuracy(found >= best, sets.meaning.labels)
    return figures | ranking(found, sets)


def measure_ours(name: str, sets: Sets) -> Figures:
    model = skelsim.load(name)
    figures = {k: spearman(model.score(p.a, p.b), p.labels) for k, p in sets.graded.items()}
    found = cosines(model.encode, sets.stsb)
    figures["STS-B, Spearman of the cosine"] = spearman(found, sets.stsb.labels)
    if sets.paws:
        results = model.compare_many(sets.paws.a, sets.paws.b, explain=False)
        figures["PAWS, AUC"] = auc([result.same for result in results], sets.paws.labels)
        figures["PAWS, AUC of the cosine"] = auc(cosines(model.encode, sets.paws), sets.paws.labels)

    results, same = model.compare_many(sets.meaning.a, sets.meaning.b), sets.meaning.labels
    said = np.array([result.verdict == "same" for result in results])
    scores = np.array([result.score for result in results])
    named = [k in (r.kind for r in x.reasons) for k, x in zip(sets.kinds, results, strict=True)]
    figures["verdict, balanced accuracy"] = balanced_accuracy(said, same)
    figures["right kind, of the true `different`"] = float(np.mean(np.array(named)[same == 0]))
    figures |= ranking(scores, sets)

    sentences = [(text, roles) for text, roles in ud_roles(sets.treebank) if roles]
    words = [word for text, _ in sentences for word in model.skeleton(text).words]
    if all(word.role in ROLES for word in words):
        wanted = [role for _, roles in sentences for role in roles]
        figures["UD EWT roles, F1"] = role_f1([ROLES.index(word.role) for word in words], wanted)
    for kind in ("passive", "roles"):
        figures[f"mean score: {kind}"] = float(scores[sets.kinds == kind].mean())
    for kind in sorted(set(sets.kinds), key=lambda kind: (kind in KINDS, kind)):
        figures[f"right verdict: {kind}"] = float((said == same)[sets.kinds == kind].mean())
    return figures


def markdown(results: dict[str, Figures]) -> str:
    rows = dict.fromkeys(
        row for figures in sorted(results.values(), key=len)[::-1] for row in figures
    )
    lines = [["", *results], ["---"] * (len(results) + 1)]
    lines += [
        [row, *(f"{f[row]:.3f}" if row in f else "" for f in results.values())] for row in rows
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cases", type=Path, help="without it, the validation sets are used")
    parser.add_argument("--models", nargs="*", default=["base", "large", *PEERS])
    parser.add_argument("--output", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    if arguments.output == RESULTS and not arguments.cases:
        parser.error(f"{RESULTS.name} holds test figures. Give --cases, or another --output.")
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    sets = Sets(arguments.data, arguments.cases)
    results = json.loads(arguments.output.read_text()) if arguments.output.exists() else {}
    for name in arguments.models:
        figures = (measure_peer if name in PEERS else measure_ours)(name, sets)
        results[Path(name).name] = {key: round(value, 4) for key, value in figures.items()}
        arguments.output.write_text(json.dumps(results, indent=2) + "\n")
    print(markdown(results))


if __name__ == "__main__":
    main()

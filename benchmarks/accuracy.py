"""Both models beside all-MiniLM-L6-v2's cosine and an NLI cross-encoder, on the same sets.

    PYTHONPATH=. python benchmarks/accuracy.py --data $DATA --cases $CASES

Each figure is added to --output as it arrives. Delete a model's entry there to measure it again.
"""

import argparse
import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

import judging_sets as sets
import numpy as np
import peers
from judging_sets import Pairs

import skelsim
from factory.roles import role_f1, ud_roles
from skelsim.metrics import auc, spearman
from skelsim.model.outcome import Outcome
from skelsim.results import ROLES

ROOT = Path(__file__).parent.parent
Figures = Iterator[tuple[str, float]]
# What each relation says of b, given a.
AS_ENTAILMENT = {"same": "entailment", "entails": "entailment", "contradicts": "contradiction"}


class Answers(NamedTuple):
    """same: any figure that rises with sameness. Each is None where a tool does not give it."""

    same: np.ndarray
    is_same: np.ndarray
    score: np.ndarray | None = None
    relation: np.ndarray | None = None
    entailment: np.ndarray | None = None
    reasons: list[set[str]] | None = None


class Tool(Protocol):
    def answer(self, pairs: Pairs) -> Answers: ...


class Ours:
    def __init__(self, name: str) -> None:
        self.model = skelsim.load(name)

    def answer(self, pairs: Pairs) -> Answers:
        results = self.model.compare_many(pairs.a, pairs.b)
        same, score = np.array([(result.same, result.score) for result in results]).T
        relation = entailment = None
        if self.model.has_relation:
            relation = np.array([result.relation for result in results])
            entailment = np.array([AS_ENTAILMENT.get(name, "neutral") for name in relation])
        reasons = [{reason.kind for reason in result.reasons} for result in results]
        return Answers(same, same >= 0.5, score, relation, entailment, reasons)


class Cosine:
    """Its verdict is the cosine, at the threshold that is best on our validation set."""

    def __init__(self) -> None:
        self.model = peers.sentence_transformer()
        tuning = sets.cases(ROOT / "labels" / "validation.tsv")
        found, same = cosines(self.model, tuning), tuning.labels == "same"
        self.threshold = max(found, key=lambda cut: balanced_accuracy(found >= cut, same))

    def answer(self, pairs: Pairs) -> Answers:
        found = cosines(self.model, pairs)
        return Answers(found, found >= self.threshold, found)


class CrossEncoder:
    """Asked both ways, and read as we read our own three chances. It can't tell `unrelated`."""

    def __init__(self) -> None:
        self.model = peers.nli_cross_encoder()

    def answer(self, pairs: Pairs) -> Answers:
        ahead, back = (
            self.model.predict(list(zip(*texts, strict=True)), apply_softmax=True)
            for texts in ((pairs.a, pairs.b), (pairs.b, pairs.a))
        )
        same = np.minimum(ahead[:, 1], back[:, 1])
        chances = zip(ahead[:, 1], back[:, 1], (ahead[:, 0] + back[:, 0]) / 2, strict=True)
        relations = [Outcome(5, *both).relation(0) for both in zip(same, chances, strict=True)]
        entailment = np.array(["contradiction", "entailment", "neutral"])[ahead.argmax(1)]
        return Answers(same, same >= 0.5, None, np.array(relations), entailment)


PEERS = {"all-MiniLM-L6-v2": Cosine, "nli-deberta-v3-xsmall": CrossEncoder}


def balanced_accuracy(said: np.ndarray, wanted: np.ndarray) -> float:
    return float(np.mean([(said == label)[wanted == label].mean() for label in set(wanted)]))


def cosines(model: skelsim.Model, pairs: Pairs) -> np.ndarray:
    return np.vecdot(model.encode(pairs.a), model.encode(pairs.b))


def on_peoples_labels(tool: Tool, data: Path) -> Figures:
    for name in ("questions", "news", "negation"):
        pairs = sets.human(data, name)
        found, same = tool.answer(pairs), pairs.labels == "1"
        yield f"{name}, AUC", auc(found.same, same)
        yield f"{name}, positives called same", float(found.is_same[same].mean())
        yield f"{name}, negatives called same", float(found.is_same[~same].mean())
    if not isinstance(tool, Cosine):
        pairs = sets.human(data, "entailment")
        if (said := tool.answer(pairs).entailment) is not None:
            yield "entailment, accuracy", float((said == pairs.labels).mean())


def on_cases(tool: Tool, folder: Path) -> Figures:
    pairs = sets.cases(folder / "relations.tsv", "relation")
    if (said := tool.answer(pairs).relation) is not None:
        yield "relations.tsv, balanced accuracy", balanced_accuracy(said, pairs.labels)
    for name in ("faults", "revisions", "meaning"):
        pairs = sets.cases(folder / f"{name}.tsv")
        found, same = tool.answer(pairs), pairs.labels == "same"
        yield f"{name}.tsv, balanced accuracy", balanced_accuracy(found.is_same, same)
        if name == "faults":
            for kind in sorted(set(pairs.kinds)):
                yield f"faults.tsv, {kind}", (found.is_same == same)[pairs.kinds == kind].mean()
    if found.reasons is not None:
        named = np.array([k in kinds for k, kinds in zip(pairs.kinds, found.reasons, strict=True)])
        yield "meaning.tsv, right reason", float(named[~same].mean())
        for kind in ("passive", "roles"):
            yield f"meaning.tsv, mean score: {kind}", float(found.score[pairs.kinds == kind].mean())


def on_close_pairs(tool: Tool, folder: Path) -> Figures:
    for name in ("slips", "siblings", "near"):
        pairs = sets.cases(folder / f"{name}.tsv")
        said, same = tool.answer(pairs).is_same, pairs.labels == "same"
        yield f"{name}.tsv, wrongly same", float(said[~same].mean())
        yield f"{name}.tsv, rightly same", float(said[same].mean())
    pairs = sets.cases(folder / "facts.tsv", "relation")
    if (relation := tool.answer(pairs).relation) is not None:
        said, clash = relation == "contradicts", pairs.labels == "contradicts"
        yield "facts.tsv, false contradictions", said[~clash].sum()
        yield "facts.tsv, clashes found", said[clash].sum()


def on_benchmarks(tool: Tool, data: Path) -> Figures:
    paws = sets.numbered(data / "paws" / "dev.tsv.gz", most=sets.PAWS_SAMPLE)
    stsb = sets.numbered(data / "stsb" / "sts-test.csv")
    yield "PAWS dev, AUC", auc(tool.answer(paws).same, paws.labels)
    yield "STS-B test, Spearman", spearman(tool.answer(stsb).score, stsb.labels)
    for name, path in (
        ("SICK test", "sick/SICK_test_annotated.txt"),
        ("SemRel", "semrel/train.tsv.gz"),
    ):
        pairs = sets.numbered(data / path, most=sets.GRADED_SAMPLE)
        yield f"{name}, Spearman", spearman(tool.answer(pairs).score, pairs.labels)
    if isinstance(tool, Ours):
        yield "STS-B test, of the cosine", spearman(cosines(tool.model, stsb), stsb.labels)
        yield "PAWS dev, of the cosine", auc(cosines(tool.model, paws), paws.labels)
        treebank = [row for row in ud_roles(data / "ud-ewt" / "en_ewt-ud-test.conllu.gz") if row[1]]
        chosen = [
            ROLES.index(w.role) for text, _ in treebank for w in tool.model.skeleton(text).words
        ]
        yield (
            "UD EWT test, F1 of roles",
            role_f1(chosen, [r for _, roles in treebank for r in roles]),
        )


def measure(name: str, data: Path, cases: Path) -> Figures:
    tool = PEERS[name]() if name in PEERS else Ours(name)
    yield from on_peoples_labels(tool, data)
    yield from on_cases(tool, cases)
    yield from on_close_pairs(tool, cases)
    if not isinstance(tool, CrossEncoder):
        yield from on_benchmarks(tool, data)


def markdown(results: dict[str, dict[str, float]]) -> str:
    fullest_first = sorted(results.values(), key=len, reverse=True)
    lines = [["", *results], ["---"] * (len(results) + 1)]
    for row in dict.fromkeys(row for figures in fullest_first for row in figures):
        lines.append([row, *(f"{f[row]:.3f}" if row in f else "" for f in results.values())])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cases", type=Path, required=True)
    parser.add_argument("--models", nargs="*", default=["base", "large", *PEERS])
    parser.add_argument("--output", type=Path, default=ROOT / "benchmarks/results/accuracy.json")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    results = json.loads(arguments.output.read_text()) if arguments.output.exists() else {}
    for name in arguments.models:
        if Path(name).name not in results:
            figures = results[Path(name).name] = {}
            for figure, value in measure(name, arguments.data, arguments.cases):
                figures[figure] = round(float(value), 4)
                arguments.output.write_text(json.dumps(results, indent=2) + "\n")
    print(markdown(results))


if __name__ == "__main__":
    main()

"""How well `skelsim diff` sorts and pairs edits, and how long it takes.

python benchmarks/revisions.py --data $DATA --cases $CASES [--only sorting hidden pairing speed]
"""

import argparse
import csv
import gzip
import json
import random
import tempfile
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from harness import Figures, command, cpu_seconds

import skelsim
from skelsim.jobs.diff.finding import REWORDED_FROM
from skelsim.text.sentences import sentence_spans

RESULTS = Path(__file__).parent / "results/revisions.json"
MODELS = ("base", "large")
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
SAMPLE = 300
# An old sentence, a new one, and whether they mean the same.
Edit = tuple[str, str, bool]


def read_edits(path: Path, label: str = "label") -> list[Edit]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [(row["text_a"], row["text_b"], row[label] in ("1", "same")) for row in rows]


def sorting(data: Path, cases: Path) -> Figures:
    """Of single edits: the changes of meaning that are flagged, and the rewordings that are not.

    The peer flags the edits that change the most characters, and as many rewordings as we do.
    Other thresholds are printed, and not stored.
    """
    negation = read_edits(data / "human/negation.tsv.gz")
    sets = {
        "revisions": read_edits(cases / "revisions.tsv", "verdict"),
        # The default threshold was chosen on the first half.
        "negation": random.Random(0).sample(negation[len(negation) // 2 :], SAMPLE),
    }
    figures = {}
    for model in map(skelsim.load, MODELS):
        for name, edits in sets.items():
            same = np.array([is_same for *_, is_same in edits])
            passed_up_to = np.array([highest_passing(a, b, model) for a, b, _ in edits])
            key = f"{model.name}, {name}"
            for threshold in THRESHOLDS:
                flagged = passed_up_to < threshold
                shares = f"{flagged[~same].mean():.1%}; {1 - flagged[same].mean():.1%}"
                print(f"{key}, threshold {threshold}: flagged and passed: {shares}")
            flagged = passed_up_to < REWORDED_FROM
            ratios = np.array([SequenceMatcher(None, a, b, False).ratio() for a, b, _ in edits])
            cut = np.quantile(ratios[same], flagged[same].mean())
            figures[f"{key}: changes flagged"] = flagged[~same].mean()
            figures[f"{key}: rewordings passed"] = 1 - flagged[same].mean()
            figures[f"{key}: changes flagged by difflib"] = (ratios[~same] < cut).mean()
    return figures


def highest_passing(old: str, new: str, model: skelsim.Model) -> float:
    """The highest threshold at which the edit is no change of meaning."""
    result = skelsim.diff(old, new, model, threshold=1e-9)
    return 0 if result.changes_meaning else min((c.same or 0 for c in result.changes), default=1)


def hidden(_: Path, cases: Path) -> Figures:
    """Of the files with one hard edit each: how many show no change of meaning."""
    olds = [old for old in sorted(cases.glob("planted/*.old.*")) if "same_" not in old.name]
    figures: Figures = {"edits": len(olds)}
    for model in map(skelsim.load, MODELS):
        news = (old.with_name(old.name.replace(".old.", ".new.")) for old in olds)
        results = (skelsim.diff(old, new, model) for old, new in zip(olds, news, strict=True))
        missed = [old.name for old, r in zip(olds, results, strict=True) if not r.changes_meaning]
        print(f"{model.name} misses:", *missed)
        figures[f"{model.name}: missed"] = len(missed)
    return figures


@dataclass
class Planted:
    """Two versions, as lists of sentences, and the entries that a diff should have, by kind."""

    old: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    expected: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))

    def texts(self) -> tuple[str, str]:
        return paragraphs(self.old), paragraphs(self.new)


def paragraphs(sentences: list[str]) -> str:
    return "\n\n".join(" ".join(sentences[i : i + 5]) for i in range(0, len(sentences), 5))


def whole_sentences(edits: list[Edit]) -> list[tuple[str, str]]:
    """The pairs of one full sentence each. No sentence comes twice."""
    seen, pairs = set(), []
    for a, b, _ in edits:
        whole = all(t[-1] == "." and len(sentence_spans(f"{t} Next.")) == 2 for t in (a, b))
        if whole and a != b and seen.isdisjoint((a, b)):
            seen |= {a, b}
            pairs.append((a, b))
    return pairs


def plant(pairs: list[tuple[str, str]], words: int, share: float) -> Planted:
    """A text of so many words, and a version with this share of its sentences edited."""
    chance, planted, moving = random.Random(0), Planted(), []
    kinds = {"rewritten": 4, "rewritten and moved": 1, "split": 1, "merged": 1, "moved": 1}
    kinds |= {"added": 1, "removed": 1}
    unused = iter(pairs)
    while words > 0:
        old, rewritten = next(unused)
        words -= len(old.split())
        (kind,) = chance.choices(list(kinds), list(kinds.values()))
        if chance.random() >= share:
            kind = "kept"
        new = old if kind in ("kept", "moved") else rewritten
        if kind in ("split", "merged"):
            second, rewritten_second = next(unused)
            words -= len(second.split())
            old, new = f"{old[:-1]}, and {second}", f"{rewritten} {rewritten_second}"
            old, new = (old, new) if kind == "split" else (new, old)
        old, new = "" if kind == "added" else old, "" if kind == "removed" else new
        planted.old += [old] if old else []
        (moving if "moved" in kind else planted.new).extend([new] if new else [])
        if kind != "kept":
            planted.expected[kind].append((old, new))
    for sentence in moving:
        planted.new.insert(chance.randrange(len(planted.new)), sentence)
    return planted


def pairing(data: Path, _: Path) -> Figures:
    """Of the edits planted in 30,000 words of news: those that get exactly their own entry."""
    planted = plant(whole_sentences(read_edits(data / "human/news.tsv.gz")), 30_000, 0.5)
    changes = skelsim.diff(*planted.texts(), "base").changes
    found = {tuple(" ".join((side or "").split()) for side in (c.old, c.new)) for c in changes}
    figures = {
        kind: float(np.mean([entry in found for entry in entries]))
        for kind, entries in sorted(planted.expected.items())
    }
    return figures | {"edits": sum(map(len, planted.expected.values()))}


def speed(data: Path, _: Path) -> Figures:
    """`skelsim diff` on two Markdown files, from start to exit."""
    pairs = whole_sentences(read_edits(data / "nli/protocols.tsv.gz"))
    runs = [("base", words, share) for share in (0.2, 1) for words in (10_000, 100_000)]
    figures = {}
    for model, words, share in [*runs, ("large", 10_000, 0.2)]:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, "old.md"), Path(folder, "new.md")]
            for file, text in zip(files, plant(pairs, words, share).texts(), strict=True):
                file.write_text(text, encoding="utf-8")
            before = cpu_seconds()
            took, peak, *_ = command("diff", *files, "--model", model)
        key = f"{model}, {words:,} words, {share:.0%} edited"
        figures[f"{key}: seconds"] = took
        figures[f"{key}: CPU seconds"] = cpu_seconds() - before
        figures[f"{key}: MB"] = peak
    return figures


def main() -> None:
    parts = {part.__name__: part for part in (sorting, hidden, pairing, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cases", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    for name in arguments.only:
        figures = parts[name](arguments.data, arguments.cases)
        results[name] = {key: float(f"{value:.3g}") for key, value in figures.items()}
        RESULTS.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
        print(name, *(f"  {key}: {value:g}" for key, value in results[name].items()), sep="\n")


if __name__ == "__main__":
    main()

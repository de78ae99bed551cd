"""How well loose search, group and dedupe do on texts that people wrote and sorted.

    python benchmarks/jobs.py --data $DATA [--models base large] [--only loose] [--sets shop]

The figures go to results/jobs.json. `--only calibration` prints the weights of
`jobs/search/confidence.py` instead; it sees the intent sets, and never the shop.
"""

import argparse
import gzip
import json
import random
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from templated import templated_rows

import skelsim
from skelsim.jobs.copies import copy_key
from skelsim.jobs.search.confidence import Signals
from skelsim.jobs.search.options import SearchOptions

Figures = dict[str, float]
INTENT_SETS = ("banking77", "clinc150", "hwu64")
NO_ANSWER = "none"


class Labelled(NamedTuple):
    texts: Sequence[str]
    groups: Sequence[str]

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> "Labelled":
        return cls([row[0] for row in rows], [row[1] for row in rows])


def read(data: Path, name: str) -> Labelled:
    with gzip.open(data / f"{name}.tsv.gz", "rt", encoding="utf-8") as file:
        return Labelled.of([line.rstrip("\n").split("\t") for line in file][1:])


def shop_like(intents: Labelled, most_rows: int = 40) -> tuple[Labelled, Labelled]:
    """An FAQ with unequal groups, and queries of which about half have no answer in it."""
    chance, by_group = random.Random(0), defaultdict(list)
    for text, group in zip(*intents, strict=True):
        by_group[group].append(text)
    groups = sorted(by_group)
    chance.shuffle(groups)
    covered = min(len(groups) * 2 // 3, 50)
    faq, queries = [], []
    for place, group in enumerate(groups):
        texts = by_group[group]
        chance.shuffle(texts)
        if place >= covered:
            queries += [(text, NO_ANSWER) for text in texts[: 320 // (len(groups) - covered)]]
            continue
        rows = min(len(texts) - 10, 40, max(2, int(chance.lognormvariate(2.1, 0.9))))
        faq += [(text, group) for text in texts[: min(rows, most_rows)]]
        queries += [(text, group) for text in texts[rows : rows + min(10, 3 + rows // 2)]]
    chance.shuffle(faq)
    return Labelled.of(faq), Labelled.of(queries)


def shop(data: Path, name: str) -> tuple[Labelled, Labelled]:
    """The real shop's FAQ and queries, or the like from a set of intents."""
    if name == "shop":
        return read(data, "human/shop-faq"), read(data, "human/shop-queries")
    return shop_like(read(data, f"groups/{name}"))


def indexed(faq: Labelled, model: skelsim.Model) -> skelsim.Index:
    return skelsim.Index.build(faq.texts, model, fields=[{"group": g} for g in faq.groups])


def right_at(values: np.ndarray, right: np.ndarray, precision: float = 0.8) -> int:
    """The most right answers at any threshold where this share of the answers is right."""
    counts = [right[values >= value] for value in np.unique(values)]
    return max((int(one.sum()) for one in counts if one.mean() >= precision), default=0)


def calibration_error(chances: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    bins = np.minimum(chances * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, chances - right)).sum() / len(right))


def loose(data: Path, model: skelsim.Model, name: str) -> Figures:
    """Right answers, at the threshold where 80% of the answers are right."""
    faq, queries = shop(data, name)
    index, wanted = indexed(faq, model), np.array(queries.groups)
    cosines = model.encode(queries.texts) @ model.encode(faq.texts).T
    nearest = np.array(faq.groups)[cosines.argmax(1)]
    figures: Figures = {"cosine": right_at(cosines.max(1), nearest == wanted)}
    for how, group_by in (("loose", None), ("grouped", "group")):
        options = SearchOptions(k=1, threshold=0, match="loose", group_by=group_by)
        best = [found[0] for found in index.search_many(queries.texts, options)]
        chances = np.array([match.confidence for match in best])
        right = np.array([match.fields["group"] for match in best]) == wanted
        figures[how] = right_at(chances, right)
        figures[f"{how}: calibration error"] = calibration_error(chances, right)
        figures[f"{how}: answered at 0.5"] = int((chances >= 0.5).sum())
        figures[f"{how}: right at 0.5"] = int(right[chances >= 0.5].sum())
    return figures


def b_cubed(labels: Sequence[int], groups: Sequence[str]) -> float:
    """F1 of each text's precision and recall, averaged (Bagga and Baldwin 1998)."""
    both = Counter(zip(labels, groups, strict=True))
    sizes, true_sizes = Counter(labels), Counter(groups)
    precision = sum(n * n / sizes[label] for (label, _), n in both.items()) / len(labels)
    recall = sum(n * n / true_sizes[group] for (_, group), n in both.items()) / len(labels)
    return 2 * precision * recall / (precision + recall)


def group(data: Path, model: skelsim.Model, name: str) -> Figures:
    """B-cubed F1 at the default, beside average linkage at its best threshold for this set."""
    faq, _ = shop(data, name)
    tree = linkage(model.encode(faq.texts), "average", "cosine")
    cuts = (fcluster(tree, cut, "distance").tolist() for cut in np.arange(0.3, 0.95, 0.025))
    return {
        "group": b_cubed(skelsim.group(faq.texts, model).labels, faq.groups),
        "average linkage": max(b_cubed(cut, faq.groups) for cut in cuts),
    }


def dedupe(data: Path, model: skelsim.Model, name: str) -> Figures:
    """Merges among a tracker's titles, or among templated rows that all differ."""
    if name == "templated":
        rows = templated_rows(600)
        return {"rows": len(rows), "merges": len(rows) - len(skelsim.dedupe(rows, model).kept)}
    texts, groups = read(data, "human/bugs")
    found = enumerate(skelsim.dedupe(texts, model))
    merges = [(i, one.duplicate_of) for i, one in found if one.duplicate_of is not None]
    apart = [(i, j) for i, j in merges if groups[i] != groups[j]]
    reworded = [(i, j) for i, j in apart if copy_key(texts[i]) != copy_key(texts[j])]
    return {
        "merges": len(merges),
        "that the triagers made too": len(merges) - len(apart),
        "of differently worded titles that they kept apart": len(reworded),
    }


def calibration(data: Path, models: Sequence[skelsim.Model]) -> None:
    """Fit on each query's two best answers, in FAQs with many rows an answer and with one."""
    from sklearn.linear_model import LogisticRegression

    examples = defaultdict(list)
    for name in INTENT_SETS:
        for most_rows in (40, 1):
            faq, queries = shop_like(read(data, f"groups/{name}"), most_rows)
            for model in models:
                for group_by, *example in best_rows(indexed(faq, model), queries):
                    examples[group_by].append(example)
    for group_by, title in ((None, "ALONE"), ("group", "GROUPED")):
        signals, right = zip(*examples[group_by], strict=True)
        fitted = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000).fit(signals, right)
        print(title, "=", Signals(*fitted.coef_[0].round(1).tolist()))


def best_rows(index: skelsim.Index, queries: Labelled) -> Iterator[tuple]:
    neighbourhoods = index.neighbourhoods(queries.texts, SearchOptions(k=1, match="loose"))
    for near, wanted in zip(neighbourhoods, queries.groups, strict=True):
        for group_by in (None, "group"):
            found, records = near.signals(group_by, index.model), near.records
            if group_by is None:
                found = found._replace(vote=0 * found.vote)
            order = np.argsort(-(found.contrast + found.letters + 2 * found.vote))
            answers = {records[i].fields["group"] if group_by else i: i for i in order[::-1]}
            for i in sorted(answers.values(), key=order.tolist().index)[:2]:
                yield group_by, np.array(found)[:, i], records[i].fields["group"] == wanted


PARTS = {part.__name__: part for part in (loose, group, dedupe)}
SHOPS = ("shop", *INTENT_SETS)
SETS = {"loose": SHOPS, "group": SHOPS, "dedupe": ("bugs", "templated")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", nargs="+", default=["base", "large"])
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "calibration"], default=list(PARTS))
    parser.add_argument("--sets", nargs="+", choices=[*SHOPS, *SETS["dedupe"]])
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "results/jobs.json")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    models = {name: skelsim.load(name) for name in arguments.models}
    if "calibration" in arguments.only:
        calibration(arguments.data, list(models.values()))
        return
    runs = [(part, name) for part in arguments.only for name in SETS[part]]
    for (part, name), model in product(runs, models):
        if arguments.sets is None or name in arguments.sets:
            found = PARTS[part](arguments.data, models[model], name)
            figures = {key: round(value, 3) for key, value in found.items()}
            results = json.loads(arguments.output.read_text()) if arguments.output.exists() else {}
            results.setdefault(part, {}).setdefault(name, {})[model] = figures
            arguments.output.write_text(json.dumps(results, indent=2) + "\n")
            print(f"{part}, {name}, {model}: {figures}", flush=True)


if __name__ == "__main__":
    main()

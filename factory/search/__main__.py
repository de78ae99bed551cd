"""Fit the heads that give a loose search its confidence, and store them in the models' folders.

    python -m factory.search --data $DATA [--models base large]

One fit serves all the models. It sees the intent sets, and never the real shop.
"""

import argparse
import warnings
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import skelsim
from factory.heads import write_head
from factory.search.shops import INTENT_SETS, Labelled, indexed, read, shop_like
from skelsim.config import Head
from skelsim.jobs.search.confidence import signals
from skelsim.jobs.search.options import SearchOptions
from skelsim.jobs.search.ranking import shortlists
from skelsim.model.loading import locate

# Each head, and the column that its searches group by.
_HEADS = {"loose": None, "loose_grouped": "group"}
# A head's name, a row's signals, and whether the row is right.
Example = tuple[str, dict[str, float], bool]


def best_rows(index: skelsim.Index, queries: Labelled) -> Iterator[Example]:
    """Each query's two best answers."""
    options = SearchOptions(k=1, match="loose")
    nearest = shortlists(index._contents, list(queries.texts), index.model, options)
    for near, wanted in zip(nearest, queries.groups, strict=True):
        for name, group_by in _HEADS.items():
            found, records = signals(near, group_by, index.model), near.records
            if group_by is None:
                found["vote"] *= 0
            order = np.argsort(-(found["contrast"] + found["letters"] + 2 * found["vote"]))
            answers = {records[i].fields["group"] if group_by else i: i for i in order[::-1]}
            for i in sorted(answers.values(), key=order.tolist().index)[:2]:
                row = {signal: values[i] for signal, values in found.items()}
                yield name, row, records[i].fields["group"] == wanted


def fitted(rows: list[dict[str, float]], right: list[bool]) -> Head:
    table = [list(row.values()) for row in rows]
    regression = LogisticRegression(C=0.5, max_iter=1000).fit(table, right)
    weights = dict(zip(rows[0], regression.coef_[0].round(1).tolist(), strict=True))
    return Head(weights=weights, bias=regression.intercept_[0].round(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", nargs="+", default=["base", "large"])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    models = [skelsim.load(name) for name in arguments.models]
    examples: list[Example] = []
    # FAQs with many rows for an answer, and with one.
    for name, most_rows, model in product(INTENT_SETS, (40, 1), models):
        faq, queries = shop_like(read(arguments.data, f"groups/{name}"), most_rows)
        examples += best_rows(indexed(faq, model), queries)
    for name in _HEADS:
        _, rows, right = zip(*(one for one in examples if one[0] == name), strict=True)
        head = fitted(list(rows), list(right))
        print(name, head.weights, head.bias)
        for model_name in arguments.models:
            write_head(locate(model_name), name, head)


if __name__ == "__main__":
    main()

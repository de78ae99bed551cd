"""The parts of the speed benchmark that run whole jobs at size."""

import random
from itertools import islice, product

import numpy as np
from harness import PEER, Bench, Figures, command, cpu_seconds, median_ms, seconds
from templated import templated_rows

import skelsim
from skelsim.jobs.search.options import SHORTLIST
from skelsim.tables import read_labelled


def million(bench: Bench) -> Figures:
    """`skelsim score` on a million distinct pairs and on a tenth: short ones, to save time."""
    short = [text for text in bench.corpus if text.count(" ") <= 4][:100_000]
    figures = {}
    for count in (100_000, 1_000_000):
        places = islice(product(range(1, 100), range(len(short))), count)
        path = bench.file(["text_a", "text_b"], ((short[i], short[i - by]) for by, i in places))
        took, peak = command("score", path, "-o", bench.folder / "scored.csv")
        figures |= {f"seconds for {count:,}": took, f"MB for {count:,}": peak}
    ratio = figures["seconds for 1,000,000"] / figures["seconds for 100,000"]
    return figures | {"time for ten times the rows": ratio}


def dedupe(bench: Bench) -> Figures:
    """`skelsim dedupe` on 100,000 sentences, against the peer's rate of only encoding them."""
    path = bench.file(["text"], ([text] for text in bench.corpus[:100_000]))
    before = cpu_seconds()
    took, peak = command("dedupe", path, "-o", bench.folder / "kept.csv")
    figures = {"seconds": took, "CPU seconds": cpu_seconds() - before, "MB": peak}
    share = took / (100_000 / bench.peer_sentences_a_second)
    return figures | {f"share of the time that {PEER} takes to encode": share}


def templated(bench: Bench) -> Figures:
    """`skelsim dedupe` on 20,000 rows from six templates, against as many corpus sentences."""
    figures = {}
    for name, texts in (("ordinary", bench.corpus[:20_000]), ("templated", templated_rows(20_000))):
        path = bench.file(["text"], ([text] for text in texts))
        before = cpu_seconds()
        figures[f"seconds, {name}"], _ = command("dedupe", path, "-o", bench.folder / "kept.csv")
        figures[f"CPU seconds, {name}"] = cpu_seconds() - before
    for clock in ("seconds", "CPU seconds"):
        figures[f"ratio of {clock}"] = (
            figures[f"{clock}, templated"] / figures[f"{clock}, ordinary"]
        )
    return figures


def group(bench: Bench) -> Figures:
    """`skelsim group` on 100,000 sentences."""
    path = bench.file(["text"], ([text] for text in bench.corpus[:100_000]))
    before = cpu_seconds()
    took, peak = command("group", path, "-o", bench.folder / "grouped.csv")
    return {"seconds": took, "CPU seconds": cpu_seconds() - before, "MB": peak}


def search(bench: Bench) -> Figures:
    """Queries on a stored index of 500,000 rows, and how much of the exact shortlist they get."""
    model = skelsim.load()
    texts, queries = bench.corpus[:500_000], bench.corpus[500_000:500_300]
    built = seconds(lambda: skelsim.Index.build(texts, model).save(bench.folder / "index"))
    index = skelsim.Index.load(bench.folder / "index")
    for query in bench.corpus[-300:]:
        index.search(query)
    took = median_ms(index.search, queries)
    cosines = model.encode(queries) @ model.encode(texts).T
    exact = np.argpartition(cosines, -SHORTLIST)[:, -SHORTLIST:]
    found = [{m.row for m in index.search(q, k=SHORTLIST, shortlist=SHORTLIST)} for q in queries]
    kept = [
        row in rows for nearest, rows in zip(exact.tolist(), found, strict=True) for row in nearest
    ]
    return {
        "seconds to build": built,
        "ms a query": took,
        f"ms for one pair, {PEER}": bench.peer_pair_ms,
        f"share of the exact nearest {SHORTLIST} on the shortlist": float(np.mean(kept)),
    }


def merges(bench: Bench) -> Figures:
    """The pairs of meaning.tsv that end in one group, when shuffled among corpus sentences."""
    from semhash import SemHash

    cases = read_labelled(bench.cases / "meaning.tsv", label="verdict")
    texts = list(dict.fromkeys([*cases.texts_a, *cases.texts_b, *bench.corpus[:6000]]))
    random.Random(0).shuffle(texts)
    removed = SemHash.from_records(texts, model=bench.peer).self_deduplicate().filtered
    groups = {"semhash": {found.record: found.duplicate_of for found in removed}}
    for name in ("base", "large"):
        result = zip(texts, skelsim.dedupe(texts, skelsim.load(name)), strict=True)
        groups[name] = {t: texts[d.duplicate_of] for t, d in result if d.duplicate_of is not None}
    figures, same = {}, np.array(cases.labels, bool)
    for name, kept in groups.items():
        pairs = zip(cases.texts_a, cases.texts_b, strict=True)
        joined = np.array([kept.get(a, a) == kept.get(b, b) for a, b in pairs])
        figures[f"{name}: same pairs joined"] = float(joined[same].mean())
        figures[f"{name}: different pairs joined"] = float(joined[~same].mean())
    return figures

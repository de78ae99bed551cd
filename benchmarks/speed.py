"""skelsim's speed as ratios to its peers, in one run, on the same cores.

    PYTHONPATH=. python benchmarks/speed.py --data $DATA [--only dedupe group]

Each row is added to --output as it arrives, and all that are there are printed as Markdown.
`--only` with no name just prints. Commands are timed from start to exit, and peers warm.
"""

import argparse
import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from statistics import median

import judging_sets
import peers
from harness import Bench, Cost, Figures, command, print_table, record, recorded, seconds

import skelsim

SENTENCES = 50_000
GROWTH = 100_000, 1_000_000


def pairs(bench: Bench) -> Figures:
    """`base`: `score` on 40,000 pairs, with reasons | MiniLM | pairs a second"""
    few = [text for pair in bench.pairs(1000) for text in pair]
    path = bench.file(["text_a", "text_b"], bench.pairs(40_000))
    ours = command("score", path, "-o", bench.folder / "out.csv").seconds
    return {"ours": 40_000 / ours, "peer": 1000 / seconds(bench.peer.encode, few)}


def one_pair(bench: Bench, field: str = "verdict") -> Figures:
    """`base`: one pair | MiniLM | ms"""
    compare, some = skelsim.load().compare, bench.pairs(300)
    ours = [seconds(lambda a, b: getattr(compare(a, b), field), *pair) for pair in some]
    theirs = [seconds(bench.peer.encode, list(pair)) for pair in some]
    return {"ours": 1000 * median(ours), "peer": 1000 * median(theirs)}


def one_pair_explained(bench: Bench) -> Figures:
    """`base`: one pair, and then its reasons | MiniLM | ms"""
    return one_pair(bench, "reasons")


def encode(bench: Bench) -> Figures:
    """`base`: encoding | MiniLM | sentences a second"""
    model = skelsim.load()
    model.encode(bench.corpus[-64:])
    ours = 100_000 / seconds(model.encode, bench.corpus[:100_000])
    return {"ours": ours, "peer": 3000 / seconds(bench.peer.encode, bench.corpus[:3000])}


def index(bench: Bench) -> Figures:
    """`index`, 50,000 sentences | semhash's index | s"""
    return {"ours": _on_corpus(bench, "index"), "peer": _semhash(bench)[0]}


def dedupe(bench: Bench) -> Figures:
    """`dedupe`, the same | semhash's dedupe | s"""
    return {"ours": _on_corpus(bench, "dedupe"), "peer": sum(_semhash(bench))}


def group(bench: Bench) -> Figures:
    """`group`, the same | semhash's dedupe | s"""
    return {"ours": _on_corpus(bench, "group"), "peer": sum(_semhash(bench))}


def questions(bench: Bench) -> Figures:
    """`large`: people's question pairs | nli-deberta-v3-xsmall, both ways | pairs a second"""
    a, b, *_ = judging_sets.human(bench.data, "questions", most=400)
    model, cross = skelsim.load("large"), peers.nli_cross_encoder()
    both_ways = [*zip(a + b, b + a, strict=True)]
    model.compare_many(bench.corpus[:8], bench.corpus[8:16])
    cross.predict(both_ways[:8])
    ours = len(a) / seconds(model.compare_many, a, b)
    return {"ours": ours, "peer": len(a) / seconds(cross.predict, both_ways)}


def base_start(bench: Bench, model: str = "base") -> Figures:
    """`base`: cold start to the first answer | MiniLM | s"""
    texts = "Is the shop open on Sundays?", "Can I come by on a Sunday?"
    ours = min(command("compare", "--model", model, *texts).seconds for _ in range(3))
    return {"ours": ours, "peer": _peers_start(*texts)}


def large_start(bench: Bench) -> Figures:
    """`large`: cold start | MiniLM | s"""
    return base_start(bench, "large")


def growth(bench: Bench, job: str) -> Figures:
    """Ten times the rows, and the part of the work that no worker can take from the driver."""
    texts = bench.topped_up(GROWTH[1])
    small, large = (_on_texts(bench, job, texts[:count]) for count in GROWTH)
    serial = large.driver_cpu_seconds / large.cpu_seconds
    return large._asdict() | {
        "times": large.seconds / small.seconds,
        "CPU times": large.cpu_seconds / small.cpu_seconds,
        "serial": serial,
    }


def _on_texts(bench: Bench, job: str, texts: list[str]) -> Cost:
    """`score` gets each text with the next one."""
    rows = zip(texts, [*texts[1:], texts[0]], strict=True)
    path = (
        bench.file(["text_a", "text_b"], rows)
        if job == "score"
        else bench.file(["text"], zip(texts))
    )
    output = str(len(texts)) if job == "index" else "out.csv"
    return command(job, path, "-o", bench.folder / output)


def _on_corpus(bench: Bench, job: str) -> float:
    return _on_texts(bench, job, bench.corpus[:SENTENCES]).seconds


@cache
def _semhash(bench: Bench) -> tuple[float, float]:
    """The seconds for its index, and then for finding the duplicates."""
    build, built = peers.semhash(), []
    indexing = seconds(lambda: built.append(build(bench.corpus[:SENTENCES])))
    return indexing, seconds(built[0].self_deduplicate)


@cache
def _peers_start(*texts: str) -> float:
    script = (
        "import sys; from sentence_transformers import SentenceTransformer as S; "
        f"S({peers.MINILM!r}, device='cpu', local_files_only=True).encode(sys.argv[1:])"
    )
    call = [sys.executable, "-c", script, *texts]
    return min(
        seconds(partial(subprocess.check_output, call, stderr=subprocess.DEVNULL)) for _ in range(2)
    )


RATIOS = (
    pairs,
    one_pair,
    one_pair_explained,
    encode,
    index,
    dedupe,
    group,
    questions,
    base_start,
    large_start,
)
GROWING = "score", "dedupe", "index"
ROWS: dict[str, Callable[[Bench], Figures]] = {row.__name__: row for row in RATIOS}
ROWS |= {f"{job}_growth": partial(growth, job=job) for job in GROWING}


def print_results(results: dict[str, Figures]) -> None:
    """A row's docstring holds its title, its peer and its unit."""
    ratios, growths = [], []
    for row in RATIOS:
        if found := results.get(row.__name__):
            title, peer, unit = str(row.__doc__).split(" | ")
            ours, theirs = found["ours"], found["peer"]
            ratio = ours / theirs if unit.endswith("a second") else theirs / ours
            ratios.append([title, f"{_short(ours)} {unit}", peer, _short(theirs), f"{ratio:.1f}×"])
    for job in GROWING:
        if found := results.get(f"{job}_growth"):
            cost = f"{found['seconds']:.0f} s, {found['megabytes']:,.0f} MB"
            growths.append([f"`{job}`", cost, f"{found['times']:.1f}×", f"{found['serial']:.0%}"])
    print_table(["", "skelsim", "Peer", "Its figure", "Faster by"], ratios)
    print()
    print_table(["", f"{GROWTH[1]:,} rows", f"Against {GROWTH[0]:,}", "Serial share"], growths)


def _short(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 20 else f"{figure:.2g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", nargs="*", choices=ROWS, default=list(ROWS))
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "results/speed.json")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    bench = Bench(arguments.data)
    for name in arguments.only:
        record(arguments.output, name, ROWS[name](bench))
    print_results(recorded(arguments.output))


if __name__ == "__main__":
    main()

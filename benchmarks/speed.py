"""skelsim's speed and memory beside its peers, in one run, on the same cores.

    python benchmarks/speed.py --data $DATA --cases $CASES

Each part's figures are added to --output as they arrive.
"""

import argparse
import json
import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import judging_sets
import numpy as np
import peers
import scale
from harness import PEER, Bench, Figures, command, median_ms, seconds

import skelsim
from skelsim.text.words import word_keys

Encode = Callable[[list[str]], np.ndarray]
MODELS = ("base", "large")


def with_ratios(figures: Figures, less_is_better: bool = False) -> Figures:
    power = -1 if less_is_better else 1
    return figures | {f"{name} ×": (figures[name] / figures[PEER]) ** power for name in MODELS}


def encode(bench: Bench) -> Figures:
    """Sentences a second."""
    encoders: dict[str, tuple[Encode, int]] = {
        "base": (skelsim.load().encode, 100_000),
        "large": (skelsim.load("large").encode, 3000),
        "ONNX MiniLM": (peers.OnnxMiniLM().encode, 3000),
        "wordllama": (peers.wordllama().embed, 100_000),
    }
    figures = {PEER: bench.peer_sentences_a_second}
    for name, (work, count) in encoders.items():
        work(bench.corpus[-64:])
        figures[name] = count / seconds(work, bench.corpus[:count])
    return with_ratios(figures)


def pairs(bench: Bench) -> Figures:
    """Pairs a second: ours file to file, start-up included; the peers' warm and in memory."""
    few, many = bench.pairs(1500), bench.pairs(40_000)
    figures = {PEER: len(few) / seconds(bench.peer.encode, [t for pair in few for t in pair])}
    for name, rows in (("base", many), ("large", many[:4000])):
        path = bench.file(["text_a", "text_b"], rows)
        took, _ = command("score", path, "-o", bench.folder / "scored.csv", "--model", name)
        figures[name] = len(rows) / took
    return with_ratios(figures)


def questions(bench: Bench) -> Figures:
    """Pairs of people's questions a second: ours with reasons, the cross-encoder both ways."""
    a, b, *_ = judging_sets.human(bench.data, "questions", most=600)
    cross, both_ways = peers.nli_cross_encoder(), [*zip(a + b, b + a, strict=True)]
    cross.predict(both_ways[:8])
    figures = {"cross-encoder": len(a) / seconds(cross.predict, both_ways)}
    for name in MODELS:
        model = skelsim.load(name)
        model.compare_many(a[:8], b[:8])
        figures[name] = len(a) / seconds(model.compare_many, a, b)
    return figures | {f"{name} ×": figures[name] / figures["cross-encoder"] for name in MODELS}


def one_pair(bench: Bench) -> Figures:
    """Median milliseconds for one pair, warm; ours with verdict and reasons."""
    figures = {PEER: bench.peer_pair_ms}
    for name in MODELS:
        compare = skelsim.load(name).compare
        figures[name] = median_ms(lambda pair, work=compare: work(*pair), bench.pairs(200))
    return with_ratios(figures, less_is_better=True)


def cold_start(bench: Bench) -> Figures:
    """Seconds from a new process to the first answer: the best of three, files cached."""
    a, b = bench.pairs(1)[0]
    script = (
        "import sys; from sentence_transformers import SentenceTransformer as S; "
        f"S({peers.MINILM!r}, device='cpu', local_files_only=True).encode(sys.argv[1:])"
    )
    run = partial(
        subprocess.run, [sys.executable, "-c", script, a, b], check=True, capture_output=True
    )
    figures = {PEER: min(seconds(run) for _ in range(3))}
    for name in MODELS:
        figures[name] = min(command("compare", "--model", name, "--", a, b)[0] for _ in range(3))
    return with_ratios(figures, less_is_better=True)


def arithmetic(bench: Bench) -> Figures:
    """What these cores can do at best: a large float32 matrix product."""
    matrix = np.ones((2048, 2048), np.float32)
    best = min(seconds(np.matmul, matrix, matrix) for _ in range(5))
    words = np.mean([len(word_keys(text)) for text in bench.corpus[:3000]])
    return {"GFLOPS": 2 * 2048**3 / best / 1e9, "words a sentence": float(words)}


PARTS = {
    part.__name__: part
    for part in (
        *(scale.merges, scale.dedupe, scale.templated, scale.group, scale.search, scale.million),
        *(arithmetic, encode, pairs, questions, one_pair, cold_start),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cases", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "results/speed.json")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    bench = Bench(arguments.data, arguments.cases)
    results = json.loads(arguments.output.read_text()) if arguments.output.exists() else {}
    for name in arguments.only:
        results[name] = {key: float(f"{value:.4g}") for key, value in PARTS[name](bench).items()}
        text = json.dumps(results, indent=2, ensure_ascii=False)
        arguments.output.write_text(text + "\n", encoding="utf-8")
        print(f"{name}: {PARTS[name].__doc__}", flush=True)
        print(
            *(f"  {key}: {value:g}" for key, value in results[name].items()), sep="\n", flush=True
        )


if __name__ == "__main__":
    main()

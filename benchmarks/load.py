"""Load `skelsim serve` with concurrent clients, each sending one compare request after another.

    PYTHONPATH=. python benchmarks/load.py --data $DATA --against b5031c3

Prints JSON: the rate, the latencies, the errors, the server's memory over time (on Linux) and how
a sample of the answers compares with the library's. Under `fairness`: one client's short requests
on an idle server, and while others send the longest texts. Under `against`: an earlier commit's
server, in turns with this one. Exits with 1 on any error or mismatch.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
from harness import HOST, serving

import skelsim
from factory.corpus import read_corpus
from skelsim.text.words import MAX_CHARACTERS

SENTENCES = 100_000
CHECKED = 1000
TOLERANCE = 1e-4
LONG_CLIENTS = 12
# Between two short requests, so that they fall at every point of the long work.
PAUSE_SECONDS = 0.005
# Idle and loaded spells take turns, so that a drift of the machine falls on both.
SPELLS = 3

Pair = tuple[str, str]


@dataclass
class Run:
    seconds: list[float] = field(default_factory=list)
    answers: list[tuple[Pair, bytes]] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    metrics: list[dict[str, float]] = field(default_factory=list)


def distinct_pairs(sentences: list[str]) -> Iterator[Pair]:
    """No pair comes twice, and no sentence until all have been used."""
    for step in count(1, 2):
        for i in range(0, len(sentences), 2):
            yield sentences[i], sentences[(i + step) % len(sentences)]


def longest_pairs(sentences: list[str]) -> Iterator[Pair]:
    """Pairs of texts at the length limit. They have no sentence in common, which is the slowest."""
    choices = random.Random(1).choices
    texts = [" ".join(choices(sentences, k=1000))[:MAX_CHARACTERS] for _ in range(64)]
    return distinct_pairs(texts)


async def exchange(stream: Any, request: bytes) -> tuple[str, bytes]:
    """One request on a kept connection. An HTTP library would take CPU from the server."""
    reader, writer = stream
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    length = int(head.partition(b"content-length: ")[2].partition(b"\r")[0])
    return head[9:12].decode(), await reader.readexactly(length)


async def client(
    port: int, pairs: Iterator[Pair], until: float, run: Run, pause: float = 0
) -> None:
    head = f"POST /v1/compare HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\n"
    stream = await asyncio.open_connection(HOST, port)
    try:
        while (started := time.perf_counter()) < until:
            a, b = next(pairs)
            body = json.dumps({"a": a, "b": b})
            request = f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode()
            status, answer = await exchange(stream, request)
            if status == "200":
                run.seconds.append(time.perf_counter() - started)
                run.answers.append(((a, b), answer))
            else:
                run.errors[status] += 1
            if pause:
                await asyncio.sleep(pause)
    except (OSError, EOFError) as error:
        run.errors[type(error).__name__] += 1
    finally:
        stream[1].close()


async def read_metrics(port: int) -> dict[str, float]:
    stream = await asyncio.open_connection(HOST, port)
    _, text = await exchange(stream, f"GET /metrics HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode())
    stream[1].close()
    return {name: float(value) for name, value in re.findall(r"(?m)^(\w+) (\S+)$", text.decode())}


def latencies(run: Run) -> dict[str, float]:
    p50, p99 = np.percentile(run.seconds, [50, 99]) * 1000
    return {"requests": len(run.seconds), "p50_ms": round(p50, 2), "p99_ms": round(p99, 2)}


async def load(port: int, pairs: Iterator[Pair], clients: int, seconds: float) -> dict[str, Any]:
    run = Run(metrics=[await read_metrics(port)])
    started, own_cpu = time.perf_counter(), time.process_time()
    tasks = asyncio.gather(*(client(port, pairs, started + seconds, run) for _ in range(clients)))
    for tenth in range(1, 11):
        await asyncio.sleep(started + seconds * tenth / 10 - time.perf_counter())
        run.metrics.append(await read_metrics(port))
    await tasks
    elapsed, done = time.perf_counter() - started, len(run.seconds)
    if not done:
        sys.exit(f"no request was answered: {dict(run.errors)}")
    first, last = run.metrics[0], await read_metrics(port)
    cpu = last.get("process_cpu_seconds_total", 0) - first.get("process_cpu_seconds_total", 0)
    memory = (sample.get("process_resident_memory_bytes", 0) for sample in run.metrics)
    batch = last["skelsim_batch_requests_sum"] / last["skelsim_batch_requests_count"]
    return {
        "clients": clients,
        "seconds": round(elapsed, 1),
        **latencies(run),
        "requests_per_second": round(done / elapsed, 1),
        "errors": dict(run.errors),
        "mean_batch": round(batch, 1),
        "server_cpu_ms_per_request": round(1000 * cpu / done, 2),
        "generator_cpu_ms_per_request": round(1000 * (time.process_time() - own_cpu) / done, 2),
        "memory_mb_at_each_tenth": [round(size / 1e6) for size in memory],
        "sample": random.Random(0).sample(run.answers, min(CHECKED, done)),
    }


async def fairness(port: int, sentences: list[str], seconds: float) -> dict[str, Any]:
    short, longest = distinct_pairs(sentences[::-1]), longest_pairs(sentences)
    idle, loaded, long = Run(), Run(), Run()

    async def spell(run: Run) -> None:
        await client(port, short, time.perf_counter() + seconds / SPELLS / 2, run, PAUSE_SECONDS)

    for _ in range(SPELLS):
        await spell(idle)
        others = [
            asyncio.create_task(client(port, longest, inf, long)) for _ in range(LONG_CLIENTS)
        ]
        await spell(loaded)
        for other in others:
            other.cancel()
        # This waits behind whatever long work is left, so that the next spell is an idle one.
        await client(port, longest, time.perf_counter() + PAUSE_SECONDS, Run())
    before, during = latencies(idle), latencies(loaded)
    return {
        "long_clients": LONG_CLIENTS,
        "long_requests": len(long.seconds),
        "idle": before,
        "loaded": during,
        "p99_ratio": round(during["p99_ms"] / before["p99_ms"], 2),
        "errors": dict(idle.errors + loaded.errors + long.errors),
    }


async def rates(
    ports: dict[str, int], sentences: list[str], clients: int, seconds: float
) -> dict[str, Any]:
    """Each server's requests a second on the same pairs, a spell at a time."""
    pairs = {name: distinct_pairs(sentences) for name in ports}
    runs = {name: Run() for name in ports}
    elapsed = dict.fromkeys(ports, 0.0)
    for _ in range(SPELLS):
        for name, port in ports.items():
            started = time.perf_counter()
            until = started + seconds / SPELLS
            await asyncio.gather(
                *(client(port, pairs[name], until, runs[name]) for _ in range(clients))
            )
            elapsed[name] += time.perf_counter() - started
    found = {name: len(run.seconds) / elapsed[name] for name, run in runs.items()}
    return {
        name: {
            "requests_per_second": round(rate, 1),
            "ratio": round(rate / found["earlier"], 2),
            "errors": dict(runs[name].errors),
        }
        for name, rate in found.items()
    }


def against(options: argparse.Namespace, sentences: list[str]) -> dict[str, Any]:
    """This server also runs the earlier one's model, which tells the code's part from the rest."""
    archive = subprocess.check_output(
        ["git", "archive", f"{options.against}:src"], cwd=Path(__file__).parents[1]
    )
    threads = ["--threads", options.threads] if options.threads else []
    with ExitStack() as stack:
        source = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        (config,) = source.glob(f"skelsim/*/{options.model}/config.json")
        servers = {
            "earlier": serving("--model", options.model, *threads, source=source),
            "this": serving("--model", options.model, *threads),
            "this_with_earlier_model": serving("--model", config.parent, *threads),
        }
        ports = {name: stack.enter_context(server)[0] for name, server in servers.items()}
        return {
            "commit": options.against,
            "rates": asyncio.run(rates(ports, sentences, options.clients, options.seconds / 2)),
            "fairness": asyncio.run(fairness(ports["earlier"], sentences, options.seconds / 2)),
        }


def mismatches(model: skelsim.Model, sample: list[tuple[Pair, bytes]]) -> int:
    """How many answers differ from the library's for the same pair on its own."""
    wrong = 0
    for pair, raw in sample:
        got, want = json.loads(raw), model.compare(*pair)
        wrong += (
            abs(got["score"] - want.score) > TOLERANCE
            or abs((got["same"] or 0) - (want.same or 0)) > TOLERANCE
            or got["verdict"] != want.verdict
            or [(r["kind"], r["a"], r["b"]) for r in got["reasons"]]
            != [(r.kind, r.a, r.b) for r in want.reasons]
        )
    return wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the data folder, with corpus/")
    parser.add_argument("--seconds", type=float, default=30, help="for each of the two parts")
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--model", default="base")
    parser.add_argument("--threads", help="the server's --threads")
    parser.add_argument("--against", metavar="COMMIT", help="also run this commit's server")
    options = parser.parse_args()
    corpus = [line for lines in read_corpus(options.data).values() for line in lines]
    sentences = random.Random(0).sample(corpus, min(SENTENCES, len(corpus)))
    threads = ["--threads", options.threads] if options.threads else []
    with serving("--model", options.model, *threads) as (port, _):
        pairs = distinct_pairs(sentences)
        report = asyncio.run(load(port, pairs, options.clients, options.seconds))
        report["fairness"] = asyncio.run(fairness(port, sentences, options.seconds))
    parts = [report, report["fairness"]]
    if options.against:
        report["against"] = against(options, sentences)
        parts += report["against"]["rates"].values()
    sample = report.pop("sample")
    report["mean_words"] = round(np.mean([len(text.split()) for text in sentences]), 1)
    report["checked"] = len(sample)
    report["mismatches"] = mismatches(skelsim.load(options.model, threads=1), sample)
    print(json.dumps(report, indent=2))
    sys.exit(any(part["errors"] for part in parts) or bool(report["mismatches"]))


if __name__ == "__main__":
    main()

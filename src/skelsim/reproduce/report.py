"""The whole reproduction: run what is missing, then write results.json, report.md and pictures."""

import sys
from collections import defaultdict
from typing import Any

from matplotlib.figure import Figure

from skelsim.reproduce.exhibits import FIGURES, TABLES, Row
from skelsim.reproduce.outcome import Outcome, verdict
from skelsim.reproduce.plan import EXPERIMENTS, Plan
from skelsim.reproduce.runs import Runner
from skelsim.results import to_json
from skelsim.text.templates import rendered
from skelsim.training.train import make_folder


def reproduce(plan: Plan) -> dict[str, Any]:
    """Carry out the plan, or what is left of it, and return what results.json holds."""
    runner = Runner(plan)
    make_folder(plan.output)
    left = runner.left()
    minutes = sum(map(runner.likely_seconds, left)) / 60
    to_go = f"{len(left)} of {len(plan.all_runs)} runs to go"
    print(f"{to_go}: about {minutes:,.0f} minutes.", file=sys.stderr)
    for number, run in enumerate(left, 1):
        name = f"{run.setup} on {run.dataset}, seed {run.seed}"
        print(f"Run {number} of {len(left)}: {name}", file=sys.stderr)
        runner.result(run)

    tables, claims = {}, []
    for name in plan.experiments:
        outcome = Outcome(runner, name)
        if "table" in outcome.listed:
            tables[name] = list(TABLES[outcome.listed["table"]](outcome))
        if name in FIGURES:
            figure = Figure(figsize=(7, 4.2), layout="constrained")
            FIGURES[name](outcome, figure.subplots())
            figure.gca().legend()
            figure.savefig(plan.output / f"{name}.png", dpi=120)
        for claim in outcome.listed.get("claims", ()):
            gaps = outcome.differences(claim, tables[name])
            claims.append({"claim": claim["text"], "verdict": verdict(gaps), "differences": gaps})

    results = {
        "size": plan.size,
        "vectors": runner.vectors_name,
        "seeds": plan.seeds,
        "tables": tables,
        "figures": [name for name in plan.experiments if name in FIGURES],
        "claims": claims,
        "runs": _run_rows(runner),
    }
    (plan.output / "results.json").write_text(to_json(results, indent=1) + "\n")
    page = rendered(__file__, "report.md.jinja", results | {"experiments": EXPERIMENTS})
    (plan.output / "report.md").write_text(page, encoding="utf-8")
    return results


def _run_rows(runner: Runner) -> list[Row]:
    """For each row of the plan, where each of its seeds stopped."""
    stops = defaultdict(list)
    for run in runner.plan.all_runs:
        result = runner.result(run)
        stops[run[:2]].append(f"{result['best_epoch']} of {result['history'][-1]['epoch']}")
    return [
        {"data": data, "model": model, "seeds": len(each), "epoch kept": ", ".join(each)}
        for (data, model), each in stops.items()
    ]

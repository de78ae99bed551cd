"""The whole reproduction: run what is missing, then write results.json, report.md and pictures."""

import sys
from collections import Counter
from typing import Any

from jinja2 import Environment, PackageLoader

from skelsim.errors import InputError
from skelsim.reproduce.claims import differences, verdict
from skelsim.reproduce.figures import FIGURES
from skelsim.reproduce.outcome import Difference, Outcome
from skelsim.reproduce.plan import EXPERIMENTS, PAPER_WIDTH, Plan
from skelsim.reproduce.runs import Runner
from skelsim.reproduce.tables import TABLES, Row
from skelsim.results import to_json


def reproduce(plan: Plan) -> dict[str, Any]:
    """Carry out the plan, or what is left of it, and return what results.json holds."""
    runner = Runner(plan)
    try:
        plan.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"can't create {plan.output}: {error.strerror}.") from None
    left = runner.left()
    minutes = sum(map(runner.likely_seconds, left)) / 60
    print(
        f"{len(left)} of {len(plan.all_runs)} runs to go: about {minutes:,.0f} minutes.",
        file=sys.stderr,
    )
    for number, run in enumerate(left, 1):
        print(f"Run {number} of {len(left)}: {run}", file=sys.stderr)
        runner.result(run)
    return report(runner)


def report(runner: Runner) -> dict[str, Any]:
    """Write results.json, report.md and the pictures, from the runs that are done."""
    plan = runner.plan
    results: dict[str, Any] = {
        "size": "quick" if plan.quick else _size(plan.width),
        "vectors": runner.vectors_name,
        "seeds": plan.seeds,
        "missing": list(map(str, runner.left())),
        "tables": {},
        "figures": [name for name in plan.experiments if name in FIGURES],
        "claims": [],
        "runs": _run_rows(runner),
    }
    for name in plan.experiments:
        outcome = Outcome(runner, name)
        table = list(TABLES[outcome.listed["table"]](outcome)) if outcome.results else []
        if table:
            results["tables"][name] = table
        if name in FIGURES:
            FIGURES[name](outcome).savefig(plan.output / f"{name}.png", dpi=120)
        for claim in outcome.listed.get("claims", ()):
            gaps = differences(claim, outcome, table)
            known = [gap._asdict() for gap in gaps if gap]
            judged = {"claim": claim["text"], "verdict": verdict(gaps), "differences": known}
            results["claims"].append(judged)
    (plan.output / "results.json").write_text(to_json(results, indent=1) + "\n")
    (plan.output / "report.md").write_text(markdown(results), encoding="utf-8")
    return results


def markdown(results: dict[str, Any], pictures: str = "", summary: str = "") -> str:
    """pictures: what to put before the figures' file names. summary: the first paragraph."""
    loader = PackageLoader(__package__, "")
    pages = Environment(loader=loader, trim_blocks=True, keep_trailing_newline=True)
    pages.filters["difference"] = lambda gap: f"{gap['what']}: {Difference(**gap).text}"
    page = pages.get_template("report.md.jinja")
    return page.render(results, experiments=EXPERIMENTS, pictures=pictures, summary=summary)


def _run_rows(runner: Runner) -> list[Row]:
    """Each row of the plan: how many of its seeds are done, and where each one stopped."""
    rows, runs = [], runner.plan.all_runs
    for (data, model), planned in Counter(run[:2] for run in runs).items():
        done = [runner.result(r) for r in runs if r[:2] == (data, model) and runner.is_done(r)]
        epochs = ", ".join(f"{run['best_epoch']} of {run['history'][-1]['epoch']}" for run in done)
        seeds = f"{len(done)} of {planned}"
        rows.append({"data": data, "model": model, "seeds done": seeds, "epoch kept": epochs})
    return rows


def _size(width: int) -> str:
    if width == PAPER_WIDTH:
        return "the paper's"
    return f"widths of {width} and {width // 3} stand for the paper's 900 and 300"

"""The whole reproduction: run what is missing, then write results.json, report.md and pictures."""

import json
import sys
from pathlib import Path
from typing import Any

from skelsim.errors import InputError
from skelsim.reproduce.claims import claims, verdict
from skelsim.reproduce.figures import FIGURES
from skelsim.reproduce.plan import Plan
from skelsim.reproduce.runs import Runner
from skelsim.reproduce.tables import TITLES, Outcome, Rows


def reproduce(plan: Plan) -> dict[str, Any]:
    """Carry out the plan, or what is left of it, and return what results.json holds."""
    runner = Runner(plan)
    try:
        plan.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"can't create {plan.output}: {error.strerror}.") from None
    runs = dict.fromkeys(run for name in plan.experiments for run in plan.runs(name))
    left = [run for run in runs if not runner.path(run).exists()]
    minutes = sum(map(runner.longest_seconds, left)) / 60
    print(
        f"{len(left)} of {len(runs)} runs to go: about {minutes:,.0f} minutes, "
        "less what early stopping saves.",
        file=sys.stderr,
    )
    for number, run in enumerate(left, 1):
        print(
            f"Run {number} of {len(left)}: {run.setup} on {run.dataset}, seed {run.seed}",
            file=sys.stderr,
        )
        runner.result(run)

    results: dict[str, Any] = {
        "size": "quick" if plan.quick else "the paper's",
        "vectors": Path(runner.vectors or "GloVe").name,
        "seeds": plan.seeds,
        "tables": {},
        "figures": [name for name in plan.experiments if name in FIGURES],
        "claims": [],
    }
    for name in plan.experiments:
        outcome = Outcome(runner, name)
        if name in TITLES:
            results["tables"][name] = outcome.rows()
        if name in FIGURES:
            FIGURES[name](outcome).savefig(plan.output / f"{name}.png", dpi=120)
        results["claims"] += [
            {"claim": claim, "verdict": verdict(gaps), "differences": [g._asdict() for g in gaps]}
            for claim, gaps in claims(outcome)
        ]
    text = json.dumps(json.loads(json.dumps(results), parse_constant=lambda _: None), indent=1)
    (plan.output / "results.json").write_text(text + "\n")
    (plan.output / "report.md").write_text(markdown(results), encoding="utf-8")
    return results


def markdown(results: dict[str, Any]) -> str:
    """The report, from the results alone."""
    parts = [
        "# The paper, reproduced",
        f"Size: {results['size']}. Word vectors: {results['vectors']}. Seeds: {results['seeds']}.",
    ]
    if results["size"] == "quick":
        parts.append("These networks are tiny and barely trained: they say nothing of the paper.")
    for name, rows in results["tables"].items():
        parts += [f"## {TITLES[name]}", _table(rows)]
    parts += [f"![{name}]({name}.png)" for name in results["figures"]]
    judged = [
        {"claim": claim["claim"], "verdict": claim["verdict"]}
        | {"differences, with 95% intervals": "<br>".join(map(_difference, claim["differences"]))}
        for claim in results["claims"]
    ]
    if judged:
        note = (
            "A claim holds if every interval lies above zero. "
            "Differences are of Pearson's r unless they say otherwise."
        )
        parts += ["## The claims", note, _table(judged)]
    return "\n\n".join(parts) + "\n"


def _difference(gap: dict[str, Any]) -> str:
    return f"{gap['what']}: {_cell(gap['value'])} ({_cell(gap['low'])} to {_cell(gap['high'])})"


def _table(rows: Rows) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(map(_cell, row.values()) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: Any) -> str:
    return f"{value:.4f}" if isinstance(value, float) else "" if value is None else str(value)

"""Write docs/reproduction.md from the committed runs of `skelsim reproduce`. It trains nothing.

python benchmarks/reproduction.py --data $DATA
"""

import argparse
import re
from pathlib import Path

from skelsim.reproduce.plan import Plan
from skelsim.reproduce.report import reproduce
from skelsim.reproduce.runs import Runner

ROOT = Path(__file__).parent.parent
RESULTS = "benchmarks/results/paper"
SEEDS, WIDTH = 3, 96


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--vectors", default="en_core_web_lg-3.8.0", help="what the runs used")
    arguments = parser.parse_args()
    plan = Plan(arguments.data, ROOT / RESULTS, seeds=SEEDS, vectors=arguments.vectors, width=WIDTH)
    if left := Runner(plan).left():
        parser.error(f"{len(left)} runs are missing; docs/training.md has their command")
    reproduce(plan)
    page = (ROOT / RESULTS / "report.md").read_text(encoding="utf-8")
    (ROOT / RESULTS / "report.md").unlink()
    for picture in (ROOT / RESULTS).glob("*.png"):
        picture.replace(ROOT / "docs" / "images" / picture.name)
    summary = (ROOT / RESULTS / "summary.md").read_text(encoding="utf-8").strip()
    page = page.replace("\n\n", f"\n\n{summary}\n\n", 1).replace("](figure", "](images/figure")
    # The list of runs is a record, and no part of a manual.
    page = re.sub(r"## The runs\n.*?(?=\n## )\n", "", page, flags=re.DOTALL)
    page = page.replace("[The runs](#the-runs)", f"`{RESULTS}/results.json`")
    (ROOT / "docs" / "reproduction.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()

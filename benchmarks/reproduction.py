"""Write docs/reproduction.md from the committed results of `skelsim reproduce`."""

import json
from pathlib import Path

from skelsim.reproduce.markdown import markdown

ROOT = Path(__file__).parent.parent
RESULTS = "benchmarks/results/paper"


def page() -> str:
    results = json.loads((ROOT / RESULTS / "results.json").read_text())
    return markdown(results, pictures=f"../{RESULTS}/")


if __name__ == "__main__":
    (ROOT / "docs" / "reproduction.md").write_text(page(), encoding="utf-8")

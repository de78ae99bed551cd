"""What the paper took from its labelled skeletons. Ours are model-labelled, and hold no text."""

import json
from pathlib import Path

RATES = Path(__file__).with_name("skeleton_rates.json")
SKELETONS = Path(__file__).with_name("sick_skeletons.tsv")


def skeleton_rates() -> dict[str, float]:
    """λ (eq. 2): for each of our tagger's tags, the share of its words that are skeleton words."""
    return json.loads(RATES.read_bytes())


def reference_skeletons() -> dict[int, tuple[str, str]]:
    """By pair id, for SICK trial and test: sentences A and B, with a 1 for each skeleton word."""
    rows = map(str.split, SKELETONS.read_text().splitlines())
    return {int(pair): (a, b) for pair, a, b in rows}

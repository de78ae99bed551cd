"""Penn part-of-speech tags, from NLTK's averaged perceptron.

`tagger.json` holds weights learned on UD English EWT (Silveira et al. 2014, CC BY-SA 4.0) by
`factory.tagger`.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from skelsim.errors import require_extra

WEIGHTS = Path(__file__).with_name("tagger.json")


def tag(keys: Sequence[str]) -> list[str]:
    """The tag of each word key."""
    return [found for _, found in load_tagger(WEIGHTS).tag(keys)]


@cache
def load_tagger(path: Path) -> Any:
    """An NLTK tagger with the weights in `path`."""
    require_extra("train", "nltk")
    from nltk.tag.perceptron import PerceptronTagger

    tagger, stored = PerceptronTagger(load=False), json.loads(path.read_bytes())
    tagger.model.weights, tagger.tagdict = stored["weights"], stored["known_words"]
    tagger.classes = tagger.model.classes = set(stored["tags"])
    return tagger

"""The column names that need no flag, as `plain` spells them, the likeliest first."""

import re
from itertools import chain

_SIDES = (("a", "b"), ("1", "2"), ("left", "right"))
_STEMS = ("text", "sentence", "sent", "question", "string", "phrase")
PAIRS = (
    *((stem + a, stem + b) for stem in _STEMS for a, b in _SIDES),
    ("premise", "hypothesis"),
    ("sourcetext", "targettext"),
)
# These may as well hold language codes, ids or answers to a survey.
LOOSE_PAIRS = (
    ("a", "b"),
    ("s1", "s2"),
    ("q1", "q2"),
    ("left", "right"),
    ("source", "target"),
    ("reference", "candidate"),
    ("original", "paraphrase"),
    ("anchor", "positive"),
)
TEXTS = ("text", "sentence", "question", "query", "utterance", "texts", "sentences", "questions")
# Scoring a file renames its own `score` to `input_score`, so that one comes first.
LABELS = (
    *("label", "labels", "gold", "goldlabel", "goldscore", "isduplicate", "duplicate"),
    *("isparaphrase", "relatednessscore", "relatedness", "similarity", "similarityscore"),
    *("inputscore", "inputsame", "inputverdict", "score", "same", "verdict"),
)
_KNOWN = {"id", *TEXTS, *LABELS, *chain(*PAIRS, *LOOSE_PAIRS)} - {"a", "b"}
_IDENTIFIER = re.compile(r"(^q?|[\W_])(id|idx|index|no|nr|row|key|year|unnamed)[\W\d]*$", re.I)


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation: "Text A" is "texta"."""
    return re.sub(r"[\W_]", "", name.casefold())


def is_known(name: str) -> bool:
    return plain(name) in _KNOWN and not name.endswith((".", "!", "?"))


def is_explanation(name: str) -> bool:
    """Whether the column holds the words that scoring the file added."""
    return bool(re.fullmatch("(input_)*(verdict|reasons)", name))


def is_identifier(name: str) -> bool:
    """Whether the column, by its name, numbers the rows. pandas leaves its index unnamed."""
    return not name.strip() or name.endswith(("Id", "ID")) or bool(_IDENTIFIER.search(name))

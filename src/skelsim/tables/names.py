"""The column names that need no flag, as `plain` spells them, the likeliest first."""

import re

_STEMS = ("text", "sentence", "sent", "question", "s", "q", "string", "phrase", "")
_SIDES = (("a", "b"), ("1", "2"), ("left", "right"))
PAIRS = (
    *((stem + a, stem + b) for stem in _STEMS for a, b in _SIDES if stem or not a.isdigit()),
    ("premise", "hypothesis"),
    ("sourcetext", "targettext"),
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
_KNOWN = {"id", *TEXTS, *LABELS, *(name for pair in PAIRS for name in pair if len(name) > 1)}
_IDENTIFIER = re.compile(r"(^q?|[\W_])(id|idx|index|no|nr|row|key|year|unnamed)[\W\d]*$", re.I)


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation: "Text A" is "texta"."""
    return re.sub(r"[\W_]", "", name.casefold())


def is_known(name: str) -> bool:
    return plain(name) in _KNOWN and not name.endswith((".", "!", "?"))


def is_identifier(name: str) -> bool:
    """Whether the column, by its name, numbers the rows. pandas leaves its index unnamed."""
    return not name.strip() or name.endswith(("Id", "ID")) or bool(_IDENTIFIER.search(name))

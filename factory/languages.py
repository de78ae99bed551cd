"""The part of py3langid's model that `model.rules.unreadable` needs, as a quick table.

py3langid finds byte sequences with an automaton, which takes half a second and 100 MB to load.
"""

from pathlib import Path

import numpy as np
from py3langid.langid import MODEL_FILE, LanguageIdentifier

# Jargon looks like Latin, or like some rare language, far more often than like one of the others:
# the widely written languages in Latin script.
ENGLISH = ["en", "la"]
OTHERS = "es pt gl ca fr it de nl sv da no fi pl cs sk hu ro hr tr id ms vi".split()


def write_language_table(output: Path) -> None:
    """grams: (grams,) bytes. weights: (grams, languages). priors: (languages,), `ENGLISH` first."""
    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    columns = [model.nb_classes.index(language) for language in (*ENGLISH, *OTHERS)]
    grams = _grams(model)
    weights = model.nb_ptc[list(grams)][:, columns]
    np.savez_compressed(
        output, grams=list(grams.values()), weights=weights, priors=model.nb_pc[columns]
    )


def _grams(model: LanguageIdentifier) -> dict[int, bytes]:
    """By its number, each feature: the shortest way to a state of the automaton that gives it."""
    moves = np.reshape(model.tk_nextmove, (-1, 256))
    ways, states = {0: b""}, [0]
    grams: dict[int, bytes] = {}
    for state in states:
        if model.tk_output[state] >= 0:
            grams.setdefault(model.tk_output[state], ways[state])
        for byte, following in enumerate(moves[model.tk_row[state]].tolist()):
            if following not in ways:
                ways[following] = ways[state] + bytes([byte])
                states.append(following)
    return dict(sorted(grams.items(), key=lambda item: item[1]))

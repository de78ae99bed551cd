"""What is measured of each word of a claim, for the head to weigh; and what holds by definition."""

from typing import Any

import numpy as np

from skelsim.jobs.check.evidence import Alignment
from skelsim.jobs.check.statements import DENIED, OPEN, SAID, UNDER_DENIAL, words
from skelsim.runtime.clues import Kinship
from skelsim.text.analysis import Text

# Each is a number, or an array with one for each term of the claim.
Signals = dict[str, Any]
# A statement with this share of a claim's other words speaks of the same thing.
_SAME_PLACE, _ALL = 0.8, 0.95
_SUBJECT_TERMS = 2


def measured(aligned: Alignment, question: Text) -> Signals:
    """The head's inputs, and two more for each term.

    rival: the column of the word that the source has in its place, or -1.
    overruled: whether the source has another value or a denial in the same place.
    """
    rivals, rival_fits = _rivals(aligned)
    signals = _kinds(aligned, question) | _presence(aligned) | _stances(aligned)
    signals |= _placing(aligned, rivals, rival_fits) | _subjects(aligned) | _moods(aligned)
    signals |= _negations(aligned) | {"rival": rivals}
    return signals | {"overruled": _other_value(aligned, rivals) | _denial(aligned, signals)}


def _kinds(aligned: Alignment, question: Text) -> Signals:
    claim, text = aligned.claim, aligned.statement.text
    first = (aligned.positions == 0) | (aligned.positions == aligned.statement.opening)
    capitals = claim.capitals & ~aligned.is_value & (not text.text.istitle())
    spelled = np.array([key.isalpha() for key in claim.keys])
    has_digits = ~spelled[claim.extents].all(0)
    # "Are returns free?" grants nothing, where "Why are returns free?" does.
    granted = question.stems if words("auxiliaries").isdisjoint(question.keys[:1]) else ()
    return {
        "weight": np.log1p(claim.weights),
        "name": capitals & ~first,
        "first capital": capitals & first,
        "missing name": capitals & ~first & ~aligned.found,
        "missing digits": has_digits & ~aligned.found,
        "rare": claim.roots < 0,
        "value": aligned.is_value,
        "digits or signs": has_digits,
        "discourse": np.array([key in words("discourse") for key in claim.keys]),
        "qualifier": np.array([key in words("qualifiers") for key in claim.keys]),
        "negation": claim.negations,
        "asked": np.array([text.stems[at] in granted for at in aligned.positions]),
        "words": np.log(len(claim.keys)),
    }


def _presence(aligned: Alignment) -> Signals:
    claim, window, found = aligned.claim, aligned.window, aligned.found
    # A record has few of the words with which prose tells its facts.
    is_record = aligned.statements[0].quotes[-1].start is None
    weights = aligned.weights / aligned.weights.sum()
    near = aligned.soft[:, aligned.in_evidence].max(1)
    is_prose = ~(found | aligned.is_value | claim.capitals | (claim.stances != SAID))
    kinships = np.bitwise_or.reduce(aligned.kinships[:, aligned.in_evidence & aligned.unused], 1)
    return {
        "missing": ~found,
        "not in evidence": near < 1,
        "far from source": 1 - aligned.soft.max(1),
        "far from evidence": 1 - near,
        "opposite": (kinships & Kinship.OPPOSITE.value > 0) & (near < 1),
        "sister": (kinships & Kinship.SISTER.value > 0) & (near < 1),
        "wider": (kinships & Kinship.NARROWER.value > 0) & (near < 1),
        "share missing": weights @ ~found,
        "own share far": weights * (1 - aligned.soft.max(1)) * ~aligned.is_context,
        "share far": weights @ (1 - near),
        "prose for a record": is_record * is_prose,
        "source words": np.log(len(window.keys)) - 4,
    }


def _stances(aligned: Alignment) -> Signals:
    window = aligned.window
    ours, theirs = aligned.claim.stances, window.stances[aligned.links]
    linked = aligned.soft[aligned.rows, aligned.links] ** 2 * ~aligned.claim.negations
    owners = window.owners[aligned.links]
    fields = linked * [window.statements[number].is_field for number in owners]
    return {
        "we deny": linked * (ours == DENIED) * (theirs == SAID),
        "we govern": linked * (ours == UNDER_DENIAL) * (theirs == SAID),
        "they deny": linked * (theirs == DENIED) * (ours == SAID),
        "they govern": linked * (theirs == UNDER_DENIAL) * (ours == SAID),
        "they leave open": linked * (theirs == OPEN) * (ours != OPEN),
        "all left open": float(((theirs == OPEN) & (ours != OPEN) & aligned.found).all()),
        "field denies": fields * (theirs == DENIED) * (ours == SAID),
        "field is unknown": fields * (theirs == OPEN) * (ours != OPEN),
        "only we negate": (ours != SAID) * (not window.stances[aligned.in_evidence].any()),
    }


def _moods(aligned: Alignment) -> Signals:
    """Where only the source says "may" or "if", and where only one of the two says "will"."""
    window, text = aligned.window, aligned.statement.text
    hedges = words("hedges") | words("conditions") | words("intentions")
    is_plain = (hedges | words("possibilities")).isdisjoint(text.keys)
    hedged, timed = np.zeros((2, len(aligned.rows)))
    for row in np.flatnonzero(aligned.found):
        number, at = window.places[aligned.links[row]]
        theirs = window.statements[number].text.keys[: at + 1][-4:]
        ours = text.keys[: aligned.positions[row] + 1][-4:]
        hedged[row] = not hedges.isdisjoint(theirs[:-1]) and is_plain
        timed[row] = ours != theirs and _tense(ours) * _tense(theirs) < 0
    conditions = words("conditions").intersection(aligned.statements[0].text.keys)
    dropped = (bool(conditions) and is_plain) * aligned.held[:, aligned.evidence[0]].min()
    return {"hedge dropped": hedged, "other tense": timed, "condition dropped": dropped}


def _tense(keys: tuple[str, ...]) -> int:
    """Of a verb and the words before it: 1 for the future, -1 for the past, and else 0."""
    if not words("future").isdisjoint(keys):
        return 1
    is_bare = words("auxiliaries").isdisjoint(keys) and "be" not in keys
    return -(not words("past").isdisjoint(keys) or (is_bare and keys[-1].endswith("ed")))


def _placing(aligned: Alignment, rivals: np.ndarray, rival_fits: np.ndarray) -> Signals:
    rows, links, found, window = aligned.rows, aligned.links, aligned.found, aligned.window
    fits = aligned.fits[rows, links] * found
    owners, in_place = window.owners[links], aligned.beside[rows, links] * found
    # Two words that changed sides around a third: "the landlord sued the tenant".
    turned, text = np.zeros(len(rows)), aligned.statement.text
    ends = np.add(aligned.claim.extents[0] > 0, aligned.claim.extents[1] < len(rows) - 1, dtype=int)
    for row in np.flatnonzero(found[1:-1] & found[2:] & found[:-2]) + 1:
        between = text.keys[aligned.positions[row - 1] : aligned.positions[row + 1]]
        # "Italy's capital" and "the capital of Italy" turn words around, and change nothing.
        is_owned = "of" in between or "'s" in between or window.statements[owners[row]].opening
        if owners[row - 1] == owners[row] == owners[row + 1] and not is_owned:
            other_voice = aligned.claim.is_passive(int(row)) != window.is_passive(links[row])
            kept = links[row - 1] < links[row] < links[row + 1]
            turned[row] = kept if other_voice else links[row - 1] > links[row] > links[row + 1]
    return {
        "rival's lead": (rival_fits - fits).clip(0),
        "rival between": (aligned.beside[rows, rivals] == ends) * (rival_fits > fits),
        "rival's likeness": aligned.soft[rows, rivals] * (rival_fits > fits),
        "turned": turned,
        "used rival in place": ((aligned.beside * ~aligned.firm).max(1) - in_place).clip(0) / 2,
        "other statement's lead": (aligned.fits.max(1) - fits) * found,
    }


def _subjects(aligned: Alignment) -> Signals:
    """Where the statement that has the claim's end opens with another thing than the claim does."""
    window, rows = aligned.window, aligned.rows
    number = window.owners[aligned.links[(rows * aligned.found).argmax()]]
    opening = np.flatnonzero(window.owners == number)[:_SUBJECT_TERMS]
    others = opening[aligned.unused[opening]]
    is_subject = aligned.is_context | (rows < _SUBJECT_TERMS)
    is_elsewhere = is_subject & aligned.found & (aligned.held[:, number] < 1) & bool(others.size)
    # The source opens another statement with it, as it does this one with the other thing.
    heads = aligned.links - window.starts[window.owners[aligned.links]] < _SUBJECT_TERMS
    likeness = aligned.soft[:, others].max(1, initial=0)
    return {"other subject": is_elsewhere & heads, "like subject": is_elsewhere * likeness}


def _rivals(aligned: Alignment) -> tuple[np.ndarray, np.ndarray]:
    """A value's rival is one of its kind, a name's a name, and any other's a word in its place."""
    claim, window = aligned.claim, aligned.window
    may = (aligned.beside > 0) & aligned.unused
    names = claim.capitals & (aligned.rows > 0)
    may[names] = window.capitals & aligned.unused
    for value, rows in claim.values:
        scale = value.readings[0].scale
        of_its_kind = (own for other, own in window.values if other.readings[0].scale == scale)
        may[rows] = False
        may[np.ix_(rows, [terms[0] for terms in of_its_kind])] = True
        # A value that is nowhere has no rival in one that the claim gives too: "250°F (120°C)".
        may[rows] &= ~aligned.firm[rows].any(0) & (aligned.unused | aligned.found[rows].all())
    fits = aligned.fits * may
    return np.where(fits.any(1), fits.argmax(1), -1), fits.max(1)


def _other_value(aligned: Alignment, rivals: np.ndarray) -> np.ndarray:
    """A rival among all of the claim's other words, where the value itself is not."""
    rows, links, owners = aligned.rows, aligned.links, aligned.window.owners
    found, beside = aligned.found, aligned.beside
    own = aligned.shares(~aligned.is_value & ~aligned.is_context)
    # A lead-in says which of the source's values is meant, but can't excuse one that it lacks.
    whole = aligned.shares(~aligned.is_value) if found[aligned.is_value].all() else own
    theirs, ours = whole[owners[rivals]], whole[owners[links]] * found
    is_rivalled = aligned.is_value & ~aligned.is_context & (rivals >= 0)
    is_placed = ((beside[rows, rivals] > 0) & (theirs >= _SAME_PLACE)) | (theirs > _ALL)
    is_ousted = is_rivalled & aligned.unused[rivals] & (theirs > ours) & (ours < _ALL) & is_placed
    # Two values of one statement that changed places: "3 cats and 5 dogs".
    is_moved = is_rivalled & found & (owners[rivals] == owners[links]) & (own[owners[links]] > _ALL)
    is_moved &= (beside[rows, rivals] > 0) & (beside[rows, links] == 0)
    return is_ousted | (is_moved & (len(set(rivals[is_moved])) > 1))


def _negations(aligned: Alignment) -> Signals:
    """For each negation: the source has its neighbours undenied, and denies no like word."""
    window, (added, unearned) = aligned.window, np.zeros((2, len(aligned.rows)))
    is_said = window.stances == SAID
    is_governed = (window.stances == UNDER_DENIAL) | (window.stances == DENIED)
    for row in np.flatnonzero(aligned.claim.negations):
        before, after = aligned.soft[max(row - 2, 0) : row], aligned.soft[row + 1 : row + 4]
        near = np.concatenate([before, after])
        plain = np.maximum.reduceat(near**2 * is_said, window.starts, 1).sum(0).max()
        negated = np.maximum.reduceat(near**2 * ~is_said, window.starts, 1).sum(0).max()
        added[row] = max(plain - negated, 0) / max(len(near), 1)
        governed = after if len(after) > 1 else near
        unearned[row] = 1 - governed[:, is_governed].max(initial=0) ** 2
    return {"negation added": added, "negation unearned": unearned}


def _denial(aligned: Alignment, signals: Signals) -> np.ndarray:
    """The source has the claim's words, in one place, and only one of the two denies them."""
    shares = aligned.shares()
    denied = signals["we deny"] + signals["they deny"] == 1
    is_placed = denied & (aligned.beside[aligned.rows, aligned.links] > 0)
    is_added = signals["negation added"] > _ALL
    is_quoted = shares[aligned.window.owners[aligned.links]] > _ALL
    return (is_placed & is_quoted) | (is_added & (shares.max() > _ALL))

"""A short reference, such as "Rome", "42", "B" or "Yes": whether an answer gives it."""

import re
from itertools import product

import numpy as np
from rapidfuzz.distance import Levenshtein

from skelsim.jobs.check.deciding import judge_of, opinion
from skelsim.jobs.check.evidence import Alignment, Window
from skelsim.jobs.check.explaining import Difference, Finding, differences, quoted
from skelsim.jobs.check.reading import claimed, pattern, unmarked
from skelsim.jobs.check.results import Quote
from skelsim.jobs.check.signals import measured
from skelsim.jobs.check.source import Source
from skelsim.jobs.check.statements import DENIED, OPEN, UNDER_DENIAL, Statement, words
from skelsim.model.loading import head_of
from skelsim.runtime.clues import Kinship
from skelsim.text.analysis import Text
from skelsim.text.likeness import likeness
from skelsim.text.sentences import LONGEST_SENTENCE
from skelsim.text.words import is_blank

# By whether the model has a judge.
PHRASE_HEADS = {False: "check_phrase", True: "check_phrase_judged"}
_LONGEST_PHRASE = 4
# A final answer is looked for in so many characters.
_LAST_STEPS = 20_000
# The share of its weight that a word keeps where the answer need not have it.
_OPTIONAL = 0.1
# The share of its support that a reference keeps where the answer denies it, and where it hedges.
_DENIED, _HEDGED = 0.05, 0.3
_LETTER = re.compile(r"\W*([A-J])\W*")
_CHOICE = re.compile(r"(?<![\w'’])([A-J])(?![\w'’])(\W* (?:or|and) )?(?! (?!is\b)[a-z])")
_YES_OR_NO = re.compile(r"(?:^|[:,-] |\bis )\W*(yes|true|no|false)(?: ?[^\w ]|$| it\b| I\b)", re.I)
_SAME_MEANING = (Kinship.FAMILY | Kinship.SYNONYM).value
_FACTORS = {"√", "π"}


def graded(
    text: str, claims: list[Statement], source: Source, question: Text, threshold: float
) -> Finding | None:
    """For a claim that states nothing by itself, or only repeats the question around an answer."""
    is_short = len(text) <= LONGEST_SENTENCE and "\n" not in text.strip() and not is_blank(text)
    if not is_short or any(claim.quotes[0].text != text.strip() for claim in claims):
        return None
    phrase = Statement(claimed(text) or unmarked(text) or text, "", (Quote(text.strip(), 0, 0),))
    own, final = phrase.text, _final_answer(source)
    said = final or source.statements[0]
    if len(own.words) == 1 and (wanted := _means_yes(phrase.own)) is not None:
        given = _means_yes(said.own)
        other = [] if given == wanted else [Difference("antonym", [said.own], [phrase.own], True)]
        return None if given is None else Finding(phrase, float(given == wanted), [said], other)
    is_reply = len(source.statements) == 1 and question.keys
    is_echo = is_reply and _stems(said.text) == _stems(own) - _stems(question)
    if claims and not is_echo and _is_statement(own, source):
        return None
    found = _finding(phrase, final, source, question, threshold)
    # A greeting or a refusal is graded as a phrase only if the answer has it, or denies it.
    stems = {own.stems[at] for at in own.words}
    is_quoted = any(stems.issubset(statement.text.stems) for statement in found.evidence)
    is_given = not found.differences and (is_quoted or found.support == 1)
    is_denied = found.differences and found.differences[0].clashes
    return found if claims or is_given or is_denied else None


def _finding(
    phrase: Statement, final: Statement | None, source: Source, question: Text, threshold: float
) -> Finding:
    letter = _LETTER.fullmatch(phrase.own)
    if final and letter and (choice := _CHOICE.search(final.own)):
        other = Difference("entity", [choice[1]], [letter[1]], not choice[2])
        is_chosen = choice[0] == letter[1]
        return Finding(phrase, float(is_chosen), [final], [] if is_chosen else [other])
    # A number is held against the final answer alone, and not against the steps before it.
    is_worked = final and phrase.text.values and final.text.values
    window = Window([final], source.model) if final and is_worked else source.window(phrase)
    aligned = Alignment(phrase, window)
    needed = needed_terms(aligned, question)
    head = head_of(source.model, PHRASE_HEADS[bool(judge_of(source.model))])
    objection = _objection(aligned, needed, question)
    kept = 1 if objection is None else _DENIED if objection.clashes else _HEDGED
    support = round(float(head.chance(phrase_signals(aligned, needed))) * kept, 6)
    if support >= threshold:
        return Finding(phrase, support, aligned.statements, [])
    lacking = np.flatnonzero(needed & ~aligned.found).tolist() or aligned.rows.tolist()
    found = [objection] if objection else differences(aligned, measured(aligned, question), lacking)
    return Finding(phrase, support, aligned.statements, [*found])


def needed_terms(aligned: Alignment, question: Text) -> np.ndarray:
    """All but titles, what is in brackets, and the "Lake" that "Which lake ...?" gives away."""
    text = aligned.statement.text
    depths = np.cumsum([(key == "(") - (key == ")") for key in text.keys])
    is_new = np.array([stem not in question.stems for stem in text.stems])
    needed = ((depths <= 0) & is_new & ~np.isin(text.keys, [*words("titles")]))[aligned.positions]
    return np.asarray(needed | (not needed.any()))


def phrase_signals(aligned: Alignment, needed: np.ndarray) -> dict[str, float]:
    """What the head weighs. A judge is asked only if some word is lacking."""
    claim, window, model = aligned.claim, aligned.window, aligned.window.model
    weights = claim.weights * np.where(needed, 1, _OPTIONAL)
    weights /= weights.sum()
    lacking = needed & ~aligned.found
    letters = likeness(claim.keys, window.keys) * ~aligned.is_value[:, None]
    others = aligned.unused & ~np.isin(window.keys, list(words("titles")))
    adjacent, used = np.diff([at for _, at in window.places]) == 1, ~aligned.unused
    touches_used = np.pad(adjacent & used[1:], (0, 1)) | np.pad(adjacent & used[:-1], (1, 0))
    said = window.weights @ window.directions
    pair = " ".join(own.text.text for own in aligned.statements[:2]), aligned.statement.own
    entails, contradicts = opinion(pair, model) if judge_of(model) and lacking.any() else (0, 0)
    return {
        "entails": entails,
        "contradicts": contradicts,
        "all found": float(not lacking.any()),
        "near": float(weights @ np.maximum(aligned.soft, letters).max(1) ** 2),
        "cosine": float(weights @ claim.directions @ said / max(np.linalg.norm(said), 1e-6)),
        "last found": float(aligned.found[needed][-1]),
        "replaced": float((aligned.beside * others * touches_used)[lacking].any()),
    }


def _final_answer(source: Source) -> Statement | None:
    r"""What follows the last "the answer is", "\boxed" or "####" of a worked answer."""
    text = source.texts[0][-_LAST_STEPS:]
    marks = list(pattern("final_answer").finditer(text))
    # Passages, and a page of questions, have many answers and no final one.
    if not marks or len(source.texts) > 1 or text.count("?\n") > 1:
        return None
    line = text[marks[-1].end() :].lstrip().partition("\n")[0][:300]
    answer = unmarked(rf"\boxed {line}".replace("}$", "}"))
    own = re.split(r"[,.;] |\s(?:because|since)\b", answer)[0]
    first, last = text.rfind("\n", 0, marks[-1].start()) + 1, text.index(line, marks[-1].end())
    start = len(source.texts[0]) - len(text) + first
    final = Statement(own, "", (Quote(text[first : last + len(line)], 0, start),))
    return final if final.text.keys else None


def _is_statement(text: Text, source: Source) -> bool:
    """By its verb; and where the model finds none, by looking like a sentence and not a list."""
    if len(text.words) > _LONGEST_PHRASE and text.keys[-1] == "." and text.keys.count(",") < 2:
        return True
    roles = [word.role for word in source.model.skeleton(text.text).words]
    # With no subject before its verb and no full stop, it is a title: "Gone with the Wind".
    if text.keys[-1] not in ".!?" and (roles[0] == "predicate" or text.text.istitle()):
        return False
    return "predicate" in roles and ("subject" in roles or "object" in roles)


def _stems(text: Text) -> set[str]:
    return {text.stems[at] for at in text.content}


def _means_yes(sentence: str) -> bool | None:
    return said[1].lower() in words("yes") if (said := _YES_OR_NO.search(sentence)) else None


def _objection(aligned: Alignment, needed: np.ndarray, question: Text) -> Difference | None:
    """Another value, a shorter or a longer name, a denial, a hedge, or a list of guesses."""
    window, phrase = aligned.window, aligned.statement
    rows = np.flatnonzero(needed & aligned.found)
    lacking = needed & ~aligned.found
    if (values := np.flatnonzero(aligned.is_value & lacking)).size:
        others = [terms[0] for _, terms in window.values if aligned.unused[terms[0]]][-1:]
        stated = quoted(window, others)
        if aligned.is_value[needed].all() or (stated and rows.size):
            return Difference("number", stated, quoted(aligned.claim, values), bool(stated))
    if alike := _look_alike(aligned, np.flatnonzero(lacking)):
        return alike
    # Milan is near to Rome in meaning, and no spelling of it.
    if not rows.size:
        is_respelled = likeness(aligned.claim.keys, window.keys) >= 0.4
        is_near = (is_respelled | (aligned.kinships & _SAME_MEANING > 0))[needed].any()
        return None if is_near else Difference("content", [], [phrase.own])
    if aligned.claim.stances.any():
        return None
    # The "New" of New York, the "A" of vitamin A, or an item of a list.
    absent = quoted(aligned.claim, np.flatnonzero(lacking))
    is_lettered = lacking[-1] and len(aligned.claim.keys[-1]) == 1 and "." not in phrase.text.keys
    is_modified = not words("name_modifiers").isdisjoint(np.compress(lacking, aligned.claim.keys))
    # Any ocean is not the Ocean of "Atlantic Ocean".
    is_common = aligned.claim.capitals.all() and not window.capitals[~aligned.unused].any()
    if absent and (is_lettered or is_modified or is_common or _is_list(phrase.text)):
        return Difference("content", [], absent)
    in_place = (1 + aligned.beside[rows[0]]) * aligned.firm[rows[0]]
    length = aligned.positions[rows[-1]] - aligned.positions[rows[0]]
    mentions = (window.places[column] for column in np.flatnonzero(in_place == in_place.max()))
    found = [
        _denial(window.statements[number], at, at + length, question)
        or _hedge(window.statements[number], at, at + length, phrase, question)
        for number, at in mentions
    ]
    # Any plain mention gives it, unless the last one takes it back.
    return found[-1] if all(found) or (found[-1] and found[-1].clashes) else None


def _is_list(text: Text) -> bool:
    """One comma only says where: "Seattle, Washington"."""
    return "and" in text.keys or "&" in text.keys or text.keys.count(",") > 1


def _look_alike(aligned: Alignment, rows: np.ndarray) -> Difference | None:
    """Rare names come in many spellings, but Iran is not Iraq, and nitrite is not nitrate."""
    claim, window = aligned.claim, aligned.window
    for row, column in product(rows, np.flatnonzero(aligned.unused)):
        ours, theirs = (key.replace("z", "s") for key in (claim.keys[row], window.keys[column]))
        edits = Levenshtein.distance(ours, theirs, score_cutoff=2)
        is_synonym = aligned.kinships[row, column] & _SAME_MEANING
        if 0 < edits <= min(len(ours) // 3, 2) and not is_synonym:
            both_known = min(claim.roots[row], window.roots[column]) >= 0
            has_more_letters = edits == abs(len(ours) - len(theirs)) and ours[0] == theirs[0]
            if both_known or not (window.capitals[column] or has_more_letters):
                return Difference("content", [window.forms[column]], [claim.forms[row]])
    return None


def _denial(said: Statement, first: int, last: int, question: Text) -> Difference | None:
    """As in "not born in Rome", "Rome is wrong" and "Rome is not the capital"."""
    keys, stances = said.text.keys, said.stances
    before = [stances[at] for at in said.terms if at < first][-1:]
    is_governed = (
        stances[first] == UNDER_DENIAL
        and before == [DENIED]
        and keys[first - 1] not in words("auxiliaries")
    )
    word, following = (*keys[last + 2 : last + 4], "", "")[:2]
    is_asked = any(stem in question.stems for stem in said.text.stems[last + 3 :] if stem.isalpha())
    is_rejected = word == "not" and (is_asked or following in ("the", "correct", "right"))
    denies = stances[first] == DENIED or is_governed or is_rejected or word in words("rejections")
    if denies and not question.negations:
        return Difference("negation", said.denials() or [word], [], True)
    return None


def _hedge(
    said: Statement, first: int, last: int, phrase: Statement, question: Text
) -> Difference | None:
    keys, forms, given = said.text.keys, said.text.forms, {*phrase.text.keys, *question.keys}
    around = {*keys[max(first - 1, 0) : first], *keys[last + 1 : last + 2]}
    if phrase.text.values and around & _FACTORS - given:
        return Difference("number", [said.own], [phrase.own], True)
    if first and forms[first - 1].istitle() and keys[first - 1] in words("name_modifiers") - given:
        return Difference("entity", [" ".join(forms[first - 1 : last + 1])], [phrase.own])
    # "Many think it is Sydney, but ..."
    is_hearsay = words("opinions") & {*keys[:first]} and "i" not in keys and "but" in keys[last:]
    # "It may be X or Y", or nothing but "X, Y, Z, W".
    is_bare = all(forms[at][0].isupper() or keys[at][0].isdigit() for at in said.text.content)
    is_choice = "or" in keys and (is_bare or not words("hedges").isdisjoint(keys[:first]))
    is_guess = around & {",", "or"} and (is_choice or (is_bare and keys.count(",") > 2))
    is_wanted = _is_list(phrase.text) or "or" in phrase.text.keys
    if said.stances[first] == OPEN or is_hearsay or (is_guess and not is_wanted):
        return Difference("content", [said.own], [phrase.own])
    return None

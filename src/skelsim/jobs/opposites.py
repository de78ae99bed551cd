"""Telling an opposite from a mere difference of detail, for loose matching and grouping."""

from collections.abc import Iterable

from skelsim.model import Model
from skelsim.results import Comparison, Reason
from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON
from skelsim.text.likeness import stem
from skelsim.text.negation import Negation

# An antonym among other differences counts only where the model is sure that the texts differ.
_MOST_SAME = 0.1
# Two actions are held against each other from the first chance of contradiction if at most one
# other word differs, and otherwise from the second.
_CONTRADICTS_FROM = 0.4, 0.7


def are_opposites(a: str, b: str, comparison: Comparison, model: Model) -> bool:
    """Whether `b` asks for the reverse of `a`, or for another action."""
    texts = Text(a), Text(b)
    ours, theirs = map(_Wishes, texts)
    if ours.refuses(theirs) or theirs.refuses(ours) or _opposed_verbs(*texts):
        return True
    return any(_reverses(*texts, reason, comparison, model) for reason in comparison.reasons)


class _Wishes:
    """What a request refuses, and whether it wants something ended or kept.

    refused: the stem of the first thing that each refusal governs.
    """

    def __init__(self, text: Text) -> None:
        self.text, following = text, (*text.keys[1:], "")
        # "Stop sending" refuses, but "keep getting" and "the end of" ask for nothing.
        before_ing = {i for i, key in enumerate(following) if key.endswith("ing")}
        stopping = self._listed("stopping") & before_ing
        self.ending = {i for i in self._listed("ending") if following[i] != "of"}
        self.keeping = self._listed("keeping") - before_ing
        self.refused: set[str] = set()
        telling = set(text.content) - self._listed("wishes") - self._listed("fillers")
        scopes = [negation.scope for negation in text.negations if self._is_refusal(negation)]
        scopes += [range(i + 1, i + 2) for i in stopping]
        firsts = {min(words) for scope in scopes if (words := telling.intersection(scope))}
        ends, keeps = (self._listed(name, by_stem=True) for name in ("ending", "keeping"))
        firsts |= {i for i in ends if not self._listed("reversing").isdisjoint(range(i - 2, i))}
        for first in firsts:
            if first in ends:
                self.ending, self.keeping = self.ending - {first - 1, first}, self.keeping | {first}
            elif first in keeps:
                self.ending, self.keeping = self.ending | {first}, self.keeping - {first}
            else:
                self.refused.add(text.stems[first])

    def refuses(self, other: "_Wishes") -> bool:
        """Whether this text turns down what the other one asks for."""
        if self.keeping and other.ending and not (self.ending or other.keeping):
            return True
        asked = {i for i, stem in enumerate(other.text.stems) if stem in self.refused}
        undoes = other.ending or other.text.negations or other._listed("undoing") - asked
        return bool(asked) and not undoes

    def _listed(self, name: str, by_stem: bool = False) -> set[int]:
        """The positions of the words on one of the lexicon's lists."""
        words = self.text.lexicon.words(f"requests.{name}")
        own, wanted = (self.text.stems, {*map(stem, words)}) if by_stem else (self.text.keys, words)
        return {i for i, word in enumerate(own) if word in wanted}

    def _is_refusal(self, negation: Negation) -> bool:
        """An order or a wish, and not a report such as "I can't log in"."""
        at, keys = negation.at, self.text.keys
        is_wish = not self._listed("wishes").isdisjoint(range(at - 1, at + 3))
        is_order = keys[at - 1] == "do" or keys[at] == "never"
        is_order &= self._listed("before_order").issuperset(range(negation.clause.start, at))
        is_order &= at + 1 not in self._listed("no_orders")
        clause = {keys[i] for i in negation.clause}
        is_plea = (keys[at], at) == ("no", negation.clause.start)
        is_plea &= not clause.isdisjoint(("please", "more"))
        is_plea |= "ensure" in clause or clause >= {"make", "sure"}
        around = (keys[max(at - back, 0) : at + on] for back in (0, 1, 2) for on in (1, 2))
        is_listed = not self.text.lexicon.phrases("requests.refusals").isdisjoint(around)
        return is_wish or is_order or is_plea or is_listed


def _opposed_verbs(a: Text, b: Text) -> bool:
    """Whether they ask for one thing, but for a verb: "raise my limit", "lower the limit"."""
    ours, theirs = (_stems(text, range(len(text.keys))) for text in (a, b))
    if not ours & theirs or len(ours ^ theirs) != 2 or a.negations or b.negations:
        return False
    verbs = [
        {key for i, key in enumerate(text.keys) if text.stems[i] not in other and _asks(text, i)}
        for text, other in ((a, theirs), (b, ours))
    ]
    return any(
        own.intersection(pair["one"].split()) and rival.intersection(pair["other"].split())
        for pair in LEXICON.entry("requests.opposed")
        for own, rival in (verbs, verbs[::-1])
    )


def _asks(text: Text, verb: int) -> bool:
    return verb == 0 or not LEXICON.words("requests.asking").isdisjoint(text.keys[:verb])


def _reverses(a: Text, b: Text, reason: Reason, comparison: Comparison, model: Model) -> bool:
    stems_a, stems_b = _stems(a, range(len(a.keys))), _stems(b, range(len(b.keys)))
    named_a, named_b = _stems(a, reason.words_a), _stems(b, reason.words_b)
    others = (stems_a ^ stems_b) - named_a - named_b
    differs = (comparison.same or 0) <= _MOST_SAME
    if reason.kind in ("negation", "roles"):
        # With other words around it, a negation is mostly a way to put a need: "My parcel has
        # not arrived" asks "Where is my parcel?"
        return differs and stems_a == stems_b
    if reason.kind == "antonym" and _is_replacement(a, b, reason):
        return differs or not others
    return (
        reason.kind in ("content", "antonym")
        and (comparison.contradicts or 0) >= _CONTRADICTS_FROM[len(others) > 1]
        and bool(a.negations) == bool(b.negations)
        and _is_action(a, reason.words_a, model)
        and _is_action(b, reason.words_b, model)
    )


def _is_replacement(a: Text, b: Text, reason: Reason) -> bool:
    """False for "stores" against "offline", where the other text has "offline stores"."""
    only_a = any(a.keys[i] not in b.keys for i in reason.words_a)
    only_b = any(b.keys[j] not in a.keys for j in reason.words_b)
    # "From on to off" and "from off to on" have each other's words.
    return bool(reason.a and reason.b) and only_a == only_b


def _is_action(text: Text, positions: tuple[int, ...], model: Model) -> bool:
    """Whether the words, if any, ask for one: "track" does, but not "jazz" or "I forgot"."""
    if not positions:
        return True
    words = model.skeleton(text.text).words
    verbs = [i for i in positions if words[i].role == "predicate"]
    return bool(verbs) and _asks(text, verbs[-1])


def _stems(text: Text, positions: Iterable[int]) -> set[str]:
    """Those of the words that say what the text is after."""
    telling = set(text.content) - {negation.at for negation in text.negations}
    questions, fillers = LEXICON.words("requests.questions"), LEXICON.words("requests.fillers")
    kept = (i for i in positions if i in telling or text.keys[i] in questions)
    return {text.stems[i] for i in kept if text.keys[i] not in fillers}

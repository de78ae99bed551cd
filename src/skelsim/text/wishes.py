"""What a request refuses, and whether it wants something ended or kept."""

from skelsim.text.analysis import Text
from skelsim.text.likeness import stem
from skelsim.text.negation import Negation


class Wishes:
    """refused: the stem of the first thing that each refusal governs."""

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

    def refuses(self, other: "Wishes") -> bool:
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

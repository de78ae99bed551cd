"""What the same words mean depends on where they stand, and on what they point to."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePath

from skelsim.documents import Block
from skelsim.jobs.diff.numbering import label_words, may_be_a_value, path_of
from skelsim.jobs.diff.pairing import Pair, Pairing
from skelsim.jobs.diff.version import Passage, Sentence, Version
from skelsim.results import Reason
from skelsim.text.lexicon import LEXICON

_ROLES = ("heading", "lead-in", "row", "column", "after")
_FRAGMENT = 2
SUBJECT = re.compile(r"(?<!\S)[A-Z][\w’'-]{0,30}(?: [\w’'-]{1,30}){0,2}: ")
_SIGNS = {"+": "+", "-": "-", "–": "-"}


class Context:
    """Tells a sentence that stands under other words from one whose heading was edited."""

    def __init__(self, pairing: Pairing) -> None:
        self._pairing, self._pair_of = pairing, pairing.pair_of
        self._versions = pairing.old, pairing.new
        documents = pairing.old.document, pairing.new.document
        formats = {"Word" if d.package else PurePath(d.name).suffix.lower()[:4] for d in documents}
        self._is_one_format = len(formats) == 1
        blocks = [document.blocks for document in documents]
        self._labels = [label_words(side) for side in blocks]
        self._heads = [{head for b in side for head in b.column_headings} for side in blocks]
        pairs = pairing.positions if any(pair.moved for pair in pairing.positions) else ()
        opening = [p for p in pairs if p.has_both() and _opens(p.old[0]) and _opens(p.new[0])]
        self._openers = sorted(p.old[0].index for p in opening), [p.new[0].index for p in opening]
        # Above the first edit that renumbers, nothing explains another number.
        above = set(takewhile(_keeps_count, pairing.positions))
        as_they_stood = (self._pair_of[sentence] for sentence in pairing.old.sentences)
        self._steady = set(takewhile(above.__contains__, as_they_stood))

    def reasons(self, pair: Pair) -> Iterator[Reason]:
        """Why the pair is a change of meaning, whatever its words say."""
        old, new = pair.old[0], pair.new[0]
        # When a sentence goes to the next clause, it may be that clause's opening which "moved".
        firsts = self._pairing.old.blocks[old.owner][0], self._pairing.new.blocks[new.owner][0]
        moved = any(self._pair_of[sentence].moved for sentence in (old, *firsts))
        sides = map(_above, self._versions, (old, new), self._openers, (moved, moved))
        for role, before, after in zip(_ROLES, *sides, strict=True):
            if self._differ(before, after, pair.moved):
                yield Reason(role, before.name(), after.name())
        heads = old.owner in self._heads[0] or new.owner in self._heads[1]
        if self._is_one_format and _place(old.block, heads) != _place(new.block, heads):
            yield Reason("place", _place(old.block, heads), _place(new.block, heads))
        signs = _SIGNS.get(old.label, ""), _SIGNS.get(new.label, "")
        if signs[0] != signs[1] and ("+" in signs or old.block.kind != new.block.kind):
            yield Reason("sign", *signs)
        numbers = old.block.number, new.block.number
        says_other = self._labels[0][old.owner] != self._labels[1][new.owner]
        path, new_path = path_of(old.label), path_of(new.label)
        if says_other and all(numbers) and numbers[0] != numbers[1]:
            yield Reason("label", *numbers)
        elif path and new_path and path != new_path and pair in self._steady:
            yield Reason("label", old.label, new.label)
        is_step = new.block.kind == "item" and path[-1:] != new_path[-1:]
        if pair.moved and (is_step or new.block.kind == "code"):
            yield Reason("order", old.label, new.label)
        # Words may pass from one line of code, or from one item, to the next.
        lined = ("code", "item") if min(len(pair.old), len(pair.new)) > 1 else ("code",)
        is_recut = pair.old.quote() != pair.new.quote() and pair.old.text() == pair.new.text()
        if is_recut and old.block.kind == new.block.kind and new.block.kind in lined:
            yield Reason("spacing", repr(pair.old.quote()), repr(pair.new.quote()))
        yield from self.anchor_reasons(old.block.anchor, new.block.anchor)
        for (was, target), (now, new_target) in _references(pair):
            if (target, new_target) not in self._pairing.blocks and {target, new_target} != {None}:
                named = list(map(_opening, self._versions, (target, new_target)))
                yield Reason("reference", f"{was} “{named[0]}”", f"{now} “{named[1]}”")

    def anchor_reasons(self, old: int | None, new: int | None) -> Iterator[Reason]:
        """Whether a note, a link or a picture at these offsets hangs on other words now."""
        if old is None or new is None:
            return
        pairs_old, head_old, tail_old = self._cut(self._pairing.old, old)
        pairs_new, head_new, tail_new = self._cut(self._pairing.new, new)
        if pairs_old != pairs_new:
            # Where a sentence was added or removed, that is the entry.
            slid = all(map(Pair.has_both, pairs_old + pairs_new))
        elif head_old + tail_old == head_new + tail_new:
            slid = head_old != head_new
        else:
            slid = head_old[-1:] != head_new[-1:] and tail_old[:1] != tail_new[:1]
        if slid:
            yield Reason("anchor", " ".join(head_old[-6:]), " ".join(head_new[-6:]))

    def renumbered(self, pair: Pair) -> str:
        """The old wording, with each reference as the new version numbers that clause."""
        rest, done = pair.old.wording(), ""
        for (was, target), (now, new_target) in _references(pair):
            found = re.search(rf"(?<![\w.]){re.escape(was)}(?!\w|\.\d)", rest)
            if found and (target, new_target) in self._pairing.blocks:
                done, rest = done + rest[: found.start()] + now, rest[found.end() :]
        return done + rest

    def _differ(self, old: Passage, new: Passage, moved: bool) -> bool:
        before, after = [self._pair_of[s] for s in old], [self._pair_of[s] for s in new]
        if before == after:
            return False
        if not all(map(Pair.has_both, before + after)):
            # A heading that was added or removed is the entry, and not all that stands under it.
            return moved
        # One format may show a structure that another doesn't.
        is_alike = all(pair.old[0].block.kind == pair.new[0].block.kind for pair in before + after)
        return self._is_one_format or bool(old and new and is_alike)

    def _cut(self, version: Version, offset: int) -> tuple[list[Pair], list[str], list[str]]:
        """The pair of the sentence at the offset, and its words before the offset and after it."""
        own, text = version.before(offset), version.document.text
        start, end = (own[0].start, own[0].end) if own else (0, 0)
        head, tail = re.findall(r"\w+", text[start:offset]), re.findall(r"\w+", text[offset:end])
        return [self._pair_of[sentence] for sentence in own], head, tail


def _keeps_count(pair: Pair) -> bool:
    """Whether no clause comes, goes or moves with it, and none surely gets another number."""
    old, new = ([s for s in side if path_of(s.label)] for side in (pair.old, pair.new))
    if len(old) != len(new) or (old and pair.moved):
        return False
    is_equal = [path_of(s.label) for s in old] == [path_of(s.label) for s in new]
    return is_equal or all(may_be_a_value(s.label, s.block) for s in old + new)


def _references(pair: Pair) -> Iterator[tuple[tuple[str, int | None], ...]]:
    old, new = ([each for s in side for each in s.references] for side in (pair.old, pair.new))
    return zip(old, new, strict=True) if len(old) == len(new) else iter(())


def _above(version: Version, sentence: Sentence, openers: list[int], moved: bool) -> list[Passage]:
    """The sentences that it is read with, in each of the roles."""
    block, first = sentence.block, version.blocks[sentence.owner][0]
    lead_in = () if block.lead_in is None else (block.lead_in,)
    roles = block.headings[-1:], lead_in, block.row_headings, block.column_headings
    after = []
    if sentence.index and _leans_back(sentence):
        after = [version.sentences[sentence.index - 1]]
    elif moved and first is not sentence and first.label:
        after = [first]
    elif block.kind == "paragraph" and (count := bisect_right(openers, sentence.index)):
        last = version.sentences[openers[count - 1]]
        after = [last] if last is not sentence and last.settings == sentence.settings else []
    return [*map(version.endings, roles), Passage(after)]


def _opens(sentence: Sentence) -> bool:
    """Whether it says what the next are about, as a question does, or "Seller: Ship it."."""
    return bool(SUBJECT.match(sentence.wording)) or sentence.wording.endswith("?")


def _leans_back(sentence: Sentence) -> bool:
    """Whether it needs the sentence before it, as "Yes." and "This is free." do."""
    if sentence.block.kind != "paragraph" or sentence.block.cell or sentence.block.region != "body":
        return False
    words = re.findall(r"\w+", sentence.wording[:80].lower())
    if len(words) <= _FRAGMENT:
        return not sentence.wording.endswith(":")
    leaning, own_names = LEXICON.words("prose.leaning"), LEXICON.words("prose.own_names")
    return words[0] in leaning and words[1] not in own_names


def _opening(version: Version, block: int | None) -> str:
    return "" if block is None else Passage(version.blocks[block][:1]).name()


def _place(block: Block, heads_a_column: bool) -> str:
    """What no heading tells of where it stands."""
    facts = [block.region, block.kind if block.kind in ("quote", "code") else ""]
    if block.cell and not block.column_headings and not heads_a_column:
        facts += [f"column {block.cell.column + 1}"]
    if block.cell and block.cell.columns * block.cell.rows > 1:
        facts += [f"{block.cell.columns} wide", f"{block.cell.rows} high"]
    return ", ".join(filter(None, facts))

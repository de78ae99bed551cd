"""From paired sentences and parts to entries. An edit is "changed" until it is `judged`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from skelsim.errors import warn
from skelsim.jobs.diff.alignment import common, matched, segments
from skelsim.jobs.diff.context import SUBJECT, Context
from skelsim.jobs.diff.entries import Change, Unread
from skelsim.jobs.diff.pairing import Pair, Pairing
from skelsim.jobs.diff.version import Version
from skelsim.jobs.run import Run
from skelsim.model import Model
from skelsim.model.batching import batches
from skelsim.results import Comparison, Reason
from skelsim.text.words import is_blank, word_keys

# Stricter than a verdict's 0.5: a change of meaning filed as a rewording may never be read.
REWORDED_FROM = 0.65
_BATCH = 128
# Of the new text, where `relation` is of the old one.
_DIRECTIONS = {"entails": "says less", "entailed_by": "says more", "contradicts": "contradicts"}
_EQUAL = attrgetter("name", "digest")
# Equal parts pair first, those under one heading before others; then any of one name.
_PART_KEYS = attrgetter("name", "digest", "place.heading"), _EQUAL, attrgetter("name")


@dataclass(slots=True)
class Edit:
    """An entry, the sentences or parts that it holds, and two wordings for a model to compare."""

    change: Change
    old: Sequence[object]
    new: Sequence[object]
    wordings: tuple[str, ...] = ()


def edits(pairing: Pairing) -> list[Edit]:
    """All that differs, in the order of the new version."""
    context = Context(pairing)
    runs = _runs(pairing, context)
    found = [_edit(context, first.then(*rest), reasons) for reasons, (first, *rest) in runs]
    found += _part_edits(pairing, context)
    return sorted(found, key=lambda edit: pairing.covered(edit.change)[0])


def mark_tracked(found: list[Edit], pairing: Pairing) -> None:
    """An edit is tracked if rejecting the new file's tracked changes undoes all of it."""
    old, new = pairing.old, pairing.new
    if new.document.rejected is None:
        for edit in found if new.document.package else ():
            edit.change = replace(edit.change, tracked=False)
        return
    rejected = Version(new.document.rejected)
    silent = {each for edit in edits(Pairing(old, rejected)) for each in edit.old}
    if old.document.rejected and not edits(Pairing(Version(old.document.rejected), rejected)):
        # Both files still have the tracked changes of an earlier round.
        silent = set()
    shown = edits(Pairing(rejected, new))
    edited = {each for edit in shown for each in edit.new}
    added = {each for edit in shown if not edit.old for each in edit.new}
    for edit in found:
        is_shown = (edited if edit.old else added).issuperset(edit.new)
        edit.change = replace(edit.change, tracked=is_shown and silent.isdisjoint(edit.old))


def judged(edits: Sequence[Edit], model: Model, threshold: float, run: Run) -> list[Change]:
    wordings = dict.fromkeys(edit.wordings for edit in edits if edit.wordings)
    asked = [texts for texts in wordings if not any(map(is_blank, texts))]
    if asked and not model.has_relation:
        warn(f"the model {model.name} gives no relation, so no change is told as more or less.")
    results: dict[tuple[str, ...], Comparison] = {}
    for batch in batches(asked, _BATCH):
        results |= zip(batch, model.compare_many(*zip(*batch, strict=True)), strict=True)
        run.report("comparing", len(results), len(asked))
    return [_sorted_by(results.get(edit.wordings), edit, threshold) for edit in edits]


def unread_parts(pairing: Pairing) -> Iterator[Unread]:
    """Each part that could not be read. Equal ones in another order may differ too."""
    olds, news = pairing.old.document.unread, pairing.new.document.unread
    unaltered = set(common(olds, news, _EQUAL))
    for old, new in matched(olds, news, *_PART_KEYS):
        name = next(part.name for part in (old, new) if part)
        places = pairing.old.locate(old), pairing.new.locate(new)
        yield Unread(name, *places, may_differ=(old, new) not in unaltered)


def _runs(pairing: Pairing, context: Context) -> list[tuple[tuple[Reason, ...], list[Pair]]]:
    """The pairs of each entry, after how their context changed.

    Sentences that moved together are one entry, and so are the cells of an added or removed row.
    """
    runs: list[tuple[tuple[Reason, ...], list[Pair]]] = []
    last_run: object = None
    for pair in pairing.positions:
        reasons = tuple(context.reasons(pair)) if pair.has_both() else ()
        run: object = None
        if not pair.has_both():
            cell = (pair.old or pair.new)[0].block.cell
            run = cell and (bool(pair.old), cell.table, cell.row)
        elif pair.old.numbered() == pair.new.numbered():
            if not (pair.moved or reasons):
                continue
            run = pair.moved, reasons
        if not (run and run == last_run and runs[-1][1][-1].leads_to(pair)):
            runs.append((reasons, []))
        runs[-1][1].append(pair)
        last_run = run
    return runs


def _edit(context: Context, pair: Pair, reasons: tuple[Reason, ...]) -> Edit:
    old, new = pair.old, pair.new
    about = "link" if (new or old)[0].is_link() else "text"
    sides = old.quote(), new.quote(), old.location(), new.location()
    words = segments(*(" ".join((side or "").split()) for side in sides[:2]))
    change = Change(_kind(old, new), *sides, words, pair.moved, reasons=reasons, about=about)
    if not pair.has_both():
        return Edit(change, old, new)
    wordings = context.renumbered(pair), new.wording()
    if wordings[0] == wordings[1] and not reasons:
        change = replace(change, kind="moved", relation="same", same=1.0)
        words = segments(old.numbered(), new.numbered())
        renumbered = replace(change, kind="reworded", about="numbering", segments=words)
        return Edit(change if pair.moved else renumbered, old, new)
    # "Seller: freight Buyer: tax" is a small table, and no prose.
    if wordings[0] == wordings[1] or about == "link" or len(SUBJECT.findall(wordings[1])) > 1:
        return Edit(change, old, new)
    if old.exact().split() != new.exact().split():
        change = replace(change, reasons=(*reasons, Reason("literal", old.exact(), new.exact())))
    return Edit(change, old, new, wordings)


def _sorted_by(result: Comparison | None, edit: Edit, threshold: float) -> Change:
    change = edit.change
    if result is None:
        return change
    relation = result.relation
    if (result.same or 0) >= threshold:
        reworded = replace(change, kind="reworded", relation=relation and "same", same=result.same)
        return change if change.reasons else reworded
    if relation == "same":
        # Probably the same, but not surely: what does surely follow.
        sure = [(chance or 0) >= threshold for chance in (result.entails, result.entailed_by)]
        relation = "entails" if sure[0] else "entailed_by" if sure[1] else "related"
    # The model saw no labels, and a reason counts its words in the change's own texts.
    texts = zip((change.old or "", change.new or ""), edit.wordings, strict=True)
    a, b = (len(word_keys(text)) - len(word_keys(wording)) for text, wording in texts)
    reasons = []
    for reason in result.reasons:
        words_a, words_b = (i + a for i in reason.words_a), (j + b for j in reason.words_b)
        reasons.append(replace(reason, words_a=tuple(words_a), words_b=tuple(words_b)))
    known = [reason for reason in change.reasons if reason.kind != "literal" or not reasons]
    direction = relation and _DIRECTIONS.get(relation, "says something else")
    change = replace(change, relation=relation, direction=direction, same=result.same)
    return replace(change, reasons=(*known, *reasons), more_reasons=result.more_reasons)


def _part_edits(pairing: Pairing, context: Context) -> Iterator[Edit]:
    """Each picture, hidden text or the like that differs, or stands elsewhere now."""
    olds, news = pairing.old.document.parts, pairing.new.document.parts
    ranks, latest = {id(part): rank for rank, part in enumerate(news)}, dict[object, int]()
    for old, new in matched(olds, news, *_PART_KEYS):
        reasons: tuple[Reason, ...] = ()
        if old and new and old.digest == new.digest:
            reasons = tuple(context.anchor_reasons(old.offset, new.offset))
            # Parts with no words between them may change places too.
            if new.offset is not None and ranks[id(new)] < latest.get((old.offset, new.offset), 0):
                reasons += (Reason("order", "later", "earlier"),)
            latest[old.offset, new.offset] = ranks[id(new)]
            if not reasons:
                continue
        name = next(part.name for part in (old, new) if part)
        places = pairing.old.locate(old), pairing.new.locate(new)
        was, now = ((part.text or f"[{name}]") if part else None for part in (old, new))
        words, kind = segments(was or "", now or ""), _kind(old, new)
        change = Change(kind, was, now, *places, words, bool(reasons), reasons=reasons, about=name)
        yield Edit(change, [old] if old else [], [new] if new else [])


def _kind(old: object, new: object) -> str:
    return "changed" if old and new else "removed" if old else "added"

"""`diff`: from two versions of a document to the changes between them."""

import os
import re
from collections.abc import Iterator

from skelsim.documents import Document, read_document
from skelsim.documents.limits import MAX_CHARACTERS, refuse_over
from skelsim.documents.plain import plain_document
from skelsim.errors import InputError, warn
from skelsim.jobs.diff.changes import Change, Diff
from skelsim.jobs.diff.judging import REWORDED_FROM, Edit, judged
from skelsim.jobs.diff.order import Pair
from skelsim.jobs.diff.pairing import Pairing, pair_up
from skelsim.jobs.diff.segments import segments
from skelsim.jobs.diff.version import Version
from skelsim.jobs.run import HERE, Run, require_verdict
from skelsim.model.loading import ModelLike, as_model

DocumentLike = str | os.PathLike[str] | Document


def diff(
    old: DocumentLike,
    new: DocumentLike,
    model: ModelLike | None = None,
    *,
    threshold: float = REWORDED_FROM,
    run: Run = HERE,
) -> Diff:
    """Find the edits between two versions of a document, and which of them changed its meaning.

    Every changed word is in some entry. The model only sorts edited sentences into "changed" and
    "reworded", and in doubt they are "changed".

    Args:
        old: The earlier version. A string is the text itself. A `pathlib.Path` is a text,
            Markdown, HTML, docx or PDF file. What `read_document` gives will do too.
        new: The later version.
        model: A loaded model, or what `load` takes. By default, "large".
        threshold: The chance of meaning the same from which an edit is "reworded".
        run: Its `progress` hears how many edits are judged. The work is done in this process.

    Returns:
        The changes, in the order of the new version.

    Raises:
        InputError: A file can't be read, a version has more than 2,000,000 characters or 40,000
            sentences, or the model gives no verdict.
        StorageError: The model can't be found or downloaded.

    Examples:
        >>> old, new = "Pay within 30 days. Thank you.", "Pay within 60 days. Thank you."
        >>> result = skelsim.diff(old, new, "base")
        >>> [(change.kind, change.new) for change in result.changes]
        [('changed', 'Pay within 60 days.')]
    """
    if run.ray is not None:
        raise InputError("diff runs in one process. Leave out `ray`.")
    before, after = Version(_document(old, "old")), Version(_document(new, "new"))
    loaded = as_model(model or "large")
    require_verdict(loaded, "diff", threshold)
    changes: list[Change] = []
    edits: dict[int, Edit] = {}
    for pair, moved in _differing(before, after, pair_up(before, after, loaded)):
        change = _change(before, after, pair, moved)
        if change.kind == "changed":
            edits[len(changes)] = change, before.wording(pair.old), after.wording(pair.new)
        changes.append(change)
    results = judged(list(edits.values()), loaded, threshold, run)
    for position, change in zip(edits, results, strict=True):
        changes[position] = change
    return Diff(tuple(changes))


def _document(version: object, side: str) -> Document:
    if isinstance(version, Document):
        return version
    if isinstance(version, os.PathLike):
        return read_document(version)
    if not isinstance(version, str):
        raise InputError(f"{side} must be a text or a pathlib.Path, not {type(version).__name__}.")
    refuse_over(MAX_CHARACTERS, len(version), "characters", f"the {side} text")
    if re.fullmatch(r"\S{1,200}\.(?:txt|md|html?|docx|pdf)", version):
        warn(f'"{version}" is compared as a text. To read that file, give Path("{version}").')
    return plain_document(version, f"the {side} text")


def _differing(old: Version, new: Version, pairing: Pairing) -> Iterator[tuple[Pair, bool]]:
    """Each pair that was edited or moved, and whether it moved. A moved block is one pair."""
    block: Pair | None = None
    for pair in pairing.pairs:
        equal, moved = old.text(pair.old) == new.text(pair.new), pair in pairing.moved
        if block and equal and moved and block.leads_to(pair):
            block = block.through(pair)
            continue
        if block:
            yield block, True
        block = pair if equal and moved else None
        if not equal:
            yield pair, moved
    if block:
        yield block, True


def _change(old: Version, new: Version, pair: Pair, moved: bool) -> Change:
    """The entry for a pair. An edited one is "changed" until it is judged."""
    text_old, text_new = old.text(pair.old), new.text(pair.new)
    sides = old.quote(pair.old), new.quote(pair.new), old.location(pair.old), new.location(pair.new)
    words = segments(text_old, text_new)
    if not pair.old or not pair.new:
        return Change("removed" if pair.old else "added", *sides, words)
    if moved and old.wording(pair.old) == new.wording(pair.new):
        return Change("moved", *sides, words, moved, relation="same", same=1.0)
    return Change("changed", *sides, words, moved)

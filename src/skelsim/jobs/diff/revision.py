"""`diff`: from two versions of a document to the changes between them."""

import os
import re
from dataclasses import dataclass
from typing import Any, cast

from skelsim.documents import Document, plain_document, read_document
from skelsim.documents.limits import MAX_CHARACTERS, no_collections, refuse_over
from skelsim.errors import InputError, require_extra, warn
from skelsim.jobs.diff.entries import Change, Unread
from skelsim.jobs.diff.finding import REWORDED_FROM, edits, judged, mark_tracked, unread_parts
from skelsim.jobs.diff.pairing import Pairing
from skelsim.jobs.diff.repeats import gathered
from skelsim.jobs.diff.report import blocks_with_changes, html_report
from skelsim.jobs.diff.sheet import change_list
from skelsim.jobs.diff.version import Version
from skelsim.jobs.run import HERE, Run, require_verdict
from skelsim.model.loading import ModelLike, as_model

DocumentLike = str | os.PathLike[str] | Document


@dataclass(frozen=True)
class Diff:
    """The edits between two versions of a document.

    Attributes:
        changes: In the order of the new version. What none of them holds is in both versions,
            word for word, in the same order and under the same headings, or is in `unread`.
        unread: The parts whose words could not be read, such as scanned pages.
    """

    changes: tuple[Change, ...]
    unread: tuple[Unread, ...] = ()
    # No field, which keeps the documents out of a result's JSON.
    _pairing = cast(Pairing | None, None)

    @property
    def changes_meaning(self) -> bool:
        """Whether anything is changed, added or removed, or is unread and may differ."""
        may_differ = any(part.may_differ for part in self.unread)
        return may_differ or any(change.changes_meaning for change in self.changes)

    def to_blocks(self) -> list[dict[str, Any]]:
        """The whole document with its changes in place, as data that is ready for JSON.

        A block has `kind`, `level`, `number`, `region`, `cell` and `spans`. A span has `text`;
        `kind`, as in a `Segment`; and `change`, its entry's index in `changes` or None.
        """
        return list(blocks_with_changes(self.changes, self._pairing)) if self._pairing else []

    def to_html(self, old_name: str = "old", new_name: str = "new") -> str:
        """The changes and the whole document, as one page that needs no other file."""
        return html_report(self.to_blocks(), diff=self, old=old_name, new=new_name)

    def to_docx(self) -> bytes:
        """The new version with tracked changes, and a comment on each change of meaning.

        From two Word files it keeps their formatting. It needs the `documents` extra.
        """
        if self._pairing is None:
            raise InputError("a redline needs both versions. Use the result that `diff` gave.")
        require_extra("documents", "docx")
        from skelsim.jobs.diff.redline.writing import redline

        return redline([*self.unread, *self.changes], self._pairing)

    def to_xlsx(self) -> bytes:
        """A workbook with a row for each change: its place, old and new text, and reason."""
        return change_list(self.changes, self.unread)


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
        The changes, in the order of the new version, and the parts that could not be read.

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
    documents = _document(old, "old"), _document(new, "new")
    with no_collections():
        pairing = Pairing(*map(Version, documents))
        found = edits(pairing)
        mark_tracked(found, pairing)
    loaded = as_model(model or "large")
    require_verdict(loaded, "diff", threshold)
    changes = gathered(judged(found, loaded, threshold, run), documents[1].text)
    result = Diff(tuple(changes), tuple(unread_parts(pairing)))
    object.__setattr__(result, "_pairing", pairing)
    return result


def _document(version: object, side: str) -> Document:
    if isinstance(version, Document):
        return version if version.blocks or not version.text else _document(version.text, side)
    if isinstance(version, os.PathLike):
        return read_document(version)
    if not isinstance(version, str):
        raise InputError(f"{side} must be a text or a pathlib.Path, not {type(version).__name__}.")
    refuse_over(MAX_CHARACTERS, len(version), "characters", f"the {side} text")
    if re.fullmatch(r"\S{1,200}\.(?:txt|md|html?|docx|pdf)", version):
        warn(f'"{version}" is compared as a text. To read that file, give Path("{version}").')
    return plain_document(version, f"the {side} text")

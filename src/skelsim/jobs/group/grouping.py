"""Sorting texts into loose groups, with no number of groups to guess."""

import re
from dataclasses import dataclass

import numpy as np

from skelsim.jobs.columns import extended
from skelsim.jobs.copies import first_copies
from skelsim.jobs.group import communities
from skelsim.jobs.group.splitting import Opposites, split
from skelsim.jobs.nearest import positions, sums
from skelsim.jobs.run import HERE, Run, check_share, encoded, require_verdict
from skelsim.model import ModelLike, as_model
from skelsim.model.texts import Texts, checked_texts
from skelsim.tables import Column, Table

DEFAULT_THRESHOLD = 0.3
# How far from the threshold to 1 two groups must be to be joined: a cosine of 0.8 by default.
_JOINED = 5 / 7
# An order's or a phone's number weighs much in a vector, and says nothing about the topic.
_LONG_NUMBER = re.compile(r"(?<!\S)#?\d{4,}(?![\w-])")
GROUP_COLUMNS = (Column("group", "d"), Column("group_size", "d"), "group_example")


@dataclass(frozen=True, slots=True)
class Group:
    """Texts that are after the same thing.

    Attributes:
        size: How many there are.
        rows: Their positions, rising.
        example: The most central of them.
    """

    size: int
    rows: tuple[int, ...]
    example: str


@dataclass(frozen=True)
class Grouping:
    """What `group` found.

    Attributes:
        labels: For each text, its group's position in `groups`.
        groups: The groups, the largest first. A text like no other is a group of one.
    """

    labels: list[int]
    groups: list[Group]

    def __repr__(self) -> str:
        return f"<skelsim.Grouping: {len(self.labels):,} texts in {len(self.groups):,} groups>"


def group(
    texts: Texts,
    model: ModelLike | None = None,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    run: Run = HERE,
) -> Grouping:
    """Sort texts by what they are after, whatever the detail, and keep opposites apart.

    Args:
        texts: The texts.
        model: A loaded model, or anything that `load` takes; by default, "base".
        threshold: The cosine that links two texts. A higher one gives tighter, smaller groups.
        run: Where the texts are encoded, and who hears of the progress.

    Returns:
        A label for each text, and the groups. The same texts always give the same result.

    Raises:
        InputError: A text is empty or too long, the threshold is not between 0 and 1, or the
            model has no verdict.

    Examples:
        >>> found = group(["Reset my password", "Where is my parcel?", "I forgot my password"])
        >>> found.labels, found.groups[0].rows
        ([0, 1, 0], (0, 2))
    """
    check_share(threshold, "a threshold on the cosine")
    return Grouper(texts, model, run).at(threshold, run)


class Grouper:
    """Groups one set of texts at any threshold. What holds at all of them is found once."""

    def __init__(self, texts: Texts, model: ModelLike | None, run: Run = HERE) -> None:
        self._texts, self._model = checked_texts(texts), as_model(model)
        require_verdict(self._model, "group", None)
        topics = [_without_long_numbers(text) for text in self._texts]
        firsts, self._copy_of = np.unique(np.array(first_copies(topics)), return_inverse=True)
        distinct = [topics[first] for first in firsts]
        self._vectors = encoded(distinct, self._model, run)
        self._links = communities.nearest_links(self._vectors, self._model.threads, run)
        self._opposites = Opposites(distinct, self._model)

    def at(self, threshold: float, run: Run = HERE) -> Grouping:
        if not self._texts:
            return Grouping([], [])
        vectors, strong = self._vectors, self._links.weights > threshold
        links = communities.Links(*(column[strong] for column in self._links))
        run.report("grouping", 0, len(vectors))
        labels = communities.communities(links, len(vectors), threshold)
        joined = threshold + _JOINED * (1 - threshold)
        labels = communities.merged(labels, vectors, joined, self._model.threads)
        labels = communities.without_strays(labels, vectors, threshold)
        labels = split(labels, vectors, self._opposites.within(labels, links, run))
        return self._largest_first(np.unique(labels, return_inverse=True)[1])

    def _largest_first(self, labels: np.ndarray) -> Grouping:
        """labels: one for each distinct text, from 0 and without gaps."""
        vectors, copy_of, groups = self._vectors, self._copy_of, []
        centres = sums(labels, vectors * np.bincount(copy_of)[:, None].astype(np.float32))
        centrality = np.vecdot(vectors, centres[labels]).round(4)[copy_of]
        for rows in positions(labels[copy_of]):
            example = self._texts[rows[centrality[rows].argmax()]]
            groups.append(Group(len(rows), tuple(rows.tolist()), example))
        order = sorted(range(len(groups)), key=lambda i: (-groups[i].size, groups[i].rows[0]))
        return Grouping(np.argsort(order)[labels[copy_of]].tolist(), [groups[i] for i in order])


def _without_long_numbers(text: str) -> str:
    shorter = _LONG_NUMBER.sub("", text)
    return shorter if any(map(str.isalpha, shorter)) else text


def with_groups(table: Table, texts: list[str], found: Grouping) -> Table:
    """Every row, plus group (from 1), group_size and group_example.

    texts: the table's `column_texts`. `found` is for those that are not empty.
    """
    by_label = [(number, group.size, group.example) for number, group in enumerate(found.groups, 1)]
    labels = iter(found.labels)
    cells = [by_label[next(labels)] if text else () for text in texts]
    return extended(table, GROUP_COLUMNS, lambda: cells)

"""Skeletons in the terminal. Users' words go in as Text, so they are never read as markup."""

from collections.abc import Iterator
from itertools import takewhile, zip_longest

from rich.console import Console
from rich.table import Table
from rich.text import Text

from skelsim.cli.files import printable
from skelsim.results import Comparison, Skeleton, Word

_COLOURS = {
    "subject": "bold blue",
    "predicate": "bold green",
    "object": "bold magenta",
    "negation": "bold red",
    "skeleton": "bold blue",
    "qualifier": "dim",
}


def draw_skeleton(skeleton: Skeleton) -> None:
    """One word a line, with its role."""
    table = Table.grid(padding=(0, 2))
    for word in skeleton.words:
        table.add_row(*_cells(word, marked=False))
    Console().print(table)


def draw_comparison(result: Comparison, a: Skeleton, b: Skeleton) -> None:
    """The figures, then the words of a beside their partners in b, with what differs marked."""
    console = Console(highlight=False)
    console.print(f"score    {result.score:.2f} of 5")
    if result.verdict:
        colour = "green" if result.verdict == "same" else "red"
        console.print(f"verdict  [bold {colour}]{result.verdict}[/] (same: {result.same:.3f})")
    for reason in result.reasons:
        console.print(Text(f"reason   {printable(str(reason))}"))
    marked_a = {i for reason in result.reasons for i in reason.words_a}
    marked_b = {j for reason in result.reasons for j in reason.words_b}
    table = Table.grid(padding=(0, 2))
    for i, j in _rows(result, len(a.words), len(b.words)):
        left = ["", ""] if i is None else _cells(a.words[i], i in marked_a)[::-1]
        right = ["", ""] if j is None else _cells(b.words[j], j in marked_b)
        linked = (i, j) in result.alignment
        sign = Text("≠", "bold red") if i in marked_a or j in marked_b else "─" * linked
        table.add_row(*left, sign, *right)
    console.print()
    console.print(table)


def _rows(
    result: Comparison, count_a: int, count_b: int
) -> Iterator[tuple[int | None, int | None]]:
    """In a's order; a word of b with no partner follows the word that it follows in b."""
    if not result.alignment:
        yield from zip_longest(range(count_a), range(count_b))
        return
    partner = dict(result.alignment)
    linked = set(partner.values())

    def unlinked_from(start: int) -> list[tuple[None, int]]:
        return [(None, j) for j in takewhile(lambda j: j not in linked, range(start, count_b))]

    yield from unlinked_from(0)
    for i in range(count_a):
        yield i, partner.get(i)
        if i in partner:
            yield from unlinked_from(partner[i] + 1)


def _cells(word: Word, marked: bool) -> list[Text]:
    colour = _COLOURS[word.role]
    return [
        Text(printable(word.text), f"{colour} reverse" if marked else colour),
        Text(word.role, colour),
    ]

"""Results in the terminal. Users' words go in as Text, so they are never read as markup."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile, zip_longest

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from skelsim.jobs.check.results import Check
from skelsim.results import Comparison, Skeleton, Word
from skelsim.text.lexicon import LEXICON
from skelsim.text.terminal import printable
from skelsim.text.words import word_spans

_ROLE_STYLES, _VERDICT_STYLES = LEXICON.entry("terminal.roles"), LEXICON.entry("terminal.verdicts")
_RELATIONS = LEXICON.entry("terminal.relations")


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
        console.print("verdict ", _verdict(result.verdict), f"(same: {result.same:.3f})")
    if result.relation:
        console.print(f"relation {result.relation}: {_RELATIONS[result.relation]}", soft_wrap=True)
    for reason in result.reasons:
        console.print(Text(f"reason   {printable(str(reason))}"))
    if result.more_reasons:
        console.print(f"         and {result.more_reasons:,} more")
    for warning in result.warnings:
        console.print(Text(f"warning  {printable(warning)}", "yellow"))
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


def draw_check(result: Check) -> None:
    """The verdict, then each sentence above its evidence, with what differs marked."""
    console = Console(highlight=False)
    console.print(_verdict(result.verdict) + f" (support: {result.support:.2f})")
    widest = max(map(len, _VERDICT_STYLES))
    for sentence in result.sentences:
        in_claim = [j for reason in sentence.reasons for j in reason.words_b]
        in_evidence = [i for reason in sentence.reasons for i in reason.words_a]
        table = Table.grid(Column(min_width=widest), Column(overflow="fold"), padding=(0, 2))
        table.add_row(_verdict(sentence.verdict), _marked(sentence.text, in_claim))
        table.add_row("  evidence", _marked(sentence.evidence, in_evidence))
        for reason in sentence.reasons:
            table.add_row("  reason", Text(printable(str(reason))))
        if sentence.miscited:
            table.add_row("  note", "its evidence is not in the passage that it cites")
        console.print()
        console.print(table)
    for text in result.skipped:
        console.print(Text(f"\n{'skipped':<14}{printable(text)}", "dim"))


def _verdict(verdict: str) -> Text:
    return Text.assemble((verdict, _VERDICT_STYLES[verdict]))


def _marked(text: str, words: Sequence[int]) -> Text:
    text = " ".join(text.split())
    spans, marked = word_spans(text), Text(printable(text))
    # A character that is spelled out moves those after it.
    moved = [0, *accumulate(len(printable(character)) for character in text)]
    for start, end in (spans[word] for word in words):
        marked.stylize("reverse", moved[start], moved[end])
    return marked


def _rows(result: Comparison, count_a: int, count_b: int) -> Iterator[tuple[int | None, ...]]:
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
    style = _ROLE_STYLES[word.role]
    text = Text(printable(word.text), f"{style} reverse" if marked else style)
    return [text, Text(word.role, style)]

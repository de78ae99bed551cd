"""Cutting a call's work into batches, and sharing them among threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, TypeVar

from skelsim.runtime.arrays import length_batches
from skelsim.runtime.sessions import in_turns

Item = TypeVar("Item")

# What is taken on at a time, which bounds the memory of a call however much it is given.
_CHUNK_TEXTS = 8192
_CHUNK_CHARACTERS = 1_000_000
# Padded words in a batch: enough to fill the matrix kernels, within the processor's cache.
BATCH_WORDS = 1536


def in_batches(
    run: Callable[[Sequence[Item]], Any],
    items: Sequence[Item],
    sizes: Sequence[int],
    threads: int,
    words: int = BATCH_WORDS,
) -> list[Any]:
    """`run` over batches of similar size, on the threads; results in the items' order."""
    batches = list(length_batches(sizes, words))
    work = ([items[i] for i in batch] for batch in batches)
    if min(threads, len(batches)) > 1:
        with ThreadPoolExecutor(threads) as pool:
            answers = list(pool.map(in_turns(run), work))
    else:
        answers = list(map(run, work))
    results = dict(zip(chain(*batches), chain(*answers), strict=True))
    return [results[position] for position in range(len(items))]


def chunks(
    *columns: Sequence[str], most: int | None = None, enough: int = _CHUNK_CHARACTERS
) -> Iterator[slice]:
    """Stretches of rows, each ending at the `most` rows or with `enough` characters."""
    start = characters = 0
    most = min(most or _CHUNK_TEXTS, _CHUNK_TEXTS)
    for end, row in enumerate(zip(*columns, strict=True), 1):
        characters += sum(map(len, row))
        if end - start == most or characters >= enough or end == len(columns[0]):
            yield slice(start, end)
            start, characters = end, 0

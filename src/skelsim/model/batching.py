"""Cutting a call's work into batches, and sharing them among threads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain, pairwise, starmap
from typing import Any, TypeVar

from skelsim.runtime.arrays import length_batches
from skelsim.runtime.sessions import in_turns

Item = TypeVar("Item")

# What is taken on at a time, which bounds the memory of a call however much it is given.
_CHUNK_TEXTS, _CHUNK_CHARACTERS = 8192, 1_000_000
# A job takes less, since it reports between batches, and shares them among workers.
JOB_ITEMS, _JOB_CHARACTERS = 1024, 400_000
# Padded words in a batch: enough to fill the matrix kernels, within the processor's cache.
_BATCH_WORDS = 1536


def in_batches(
    run: Callable[[Sequence[Item]], Any],
    items: Sequence[Item],
    sizes: Sequence[int],
    threads: int,
    words: int = _BATCH_WORDS,
) -> list[Any]:
    """`run` over batches of similar size, on the threads; results in the items' order."""
    places = list(length_batches(sizes, words))
    work = ([items[i] for i in batch] for batch in places)
    if min(threads, len(places)) > 1:
        with ThreadPoolExecutor(threads) as pool:
            answers = list(pool.map(in_turns(run), work))
    else:
        answers = list(map(run, work))
    results = dict(zip(chain(*places), chain(*answers), strict=True))
    return [results[position] for position in range(len(items))]


def batches(
    items: Iterable[Any], most: int = JOB_ITEMS, enough: int | None = None
) -> Iterator[list[Any]]:
    """Texts, or pairs of texts, in batches that end at the `most` or with `enough` characters."""
    batch, characters = [], 0
    for item in items:
        batch.append(item)
        characters += len(item) if isinstance(item, str) else sum(map(len, item))
        if len(batch) == most or characters >= (enough or _JOB_CHARACTERS):
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def chunks(
    *columns: Sequence[str], most: int | None = None, enough: int = _CHUNK_CHARACTERS
) -> Iterator[slice]:
    """Where the `batches` of these columns' rows lie."""
    found = batches(zip(*columns, strict=True), min(most or _CHUNK_TEXTS, _CHUNK_TEXTS), enough)
    return starmap(slice, pairwise(accumulate(map(len, found), initial=0)))

"""Cutting a call's work into batches, and sharing them among threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from skelsim.runtime.arrays import length_batches
from skelsim.runtime.sessions import in_turns

Item = TypeVar("Item")

# What is taken on at a time, which bounds the memory of a call however much it is given.
_CHUNK_TEXTS = 8192
_CHUNK_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Batcher:
    """words: padded words in a batch, enough to fill the matrix kernels within the cache."""

    threads: int
    words: int = 1536

    def map(
        self, run: Callable[[Sequence[Item]], Any], items: Sequence[Item], sizes: Sequence[int]
    ) -> list[Any]:
        """`run` over batches of similar size, on the threads; results in the items' order."""
        if len(items) == 1:
            return list(run(items))
        batches = list(length_batches(sizes, self.words))
        work = ([items[i] for i in batch] for batch in batches)
        if min(self.threads, len(batches)) > 1:
            with ThreadPoolExecutor(self.threads) as pool:
                answers = list(pool.map(in_turns(run), work))
        else:
            answers = list(map(run, work))
        results: list[Any] = [None] * len(items)
        for batch, answer in zip(batches, answers, strict=True):
            for position, result in zip(batch, answer, strict=True):
                results[position] = result
        return results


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

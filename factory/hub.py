"""The teachers' files, from the Hugging Face hub, and running them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

# Longer inputs cost the teachers more than they teach.
MAX_TOKENS = 128
_BATCH = 32


def download(repo: str, revision: str) -> Path:
    """The folder of a hub model, with its weights as safetensors."""
    files = ["*.json", "*.txt", "*.model", "model.safetensors"]
    return Path(snapshot_download(repo, revision=revision, allow_patterns=files))


def read_tokenizer(folder: Path) -> Tokenizer:
    """A model's tokenizer, set to neither pad nor truncate."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def equal_batches(
    sequences: Sequence[list[int]], rows: Iterable[int], size: int
) -> Iterator[list[int]]:
    """The rows, in their order, as batches whose sequences have one length and need no padding."""
    by_length = defaultdict(list)
    for row in rows:
        by_length[len(sequences[row])].append(row)
    for alike in by_length.values():
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


@torch.no_grad()
def run_unpadded(network: Callable, sequences: Sequence[list[int]]) -> list[list[float]]:
    """The network's row for each sequence of token ids."""
    found: dict[int, list[float]] = {}
    for batch in equal_batches(sequences, range(len(sequences)), _BATCH):
        with torch.autocast("cpu", torch.bfloat16):
            outputs = network(torch.tensor([sequences[row] for row in batch]))
        found.update(zip(batch, outputs.tolist(), strict=True))
    return [found[row] for row in range(len(sequences))]

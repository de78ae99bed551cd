"""A DeBERTa-v3 NLI classifier from the hub, with our adapter, run in int8 without torch."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer

from skelsim.errors import SkelsimError, StorageError
from skelsim.runtime.folder import Arrays
from skelsim.runtime.hub import hub_folder
from skelsim.runtime.sessions import Graph
from skelsim.saving import save_bytes

FOLDER_VARIABLE = "SKELSIM_JUDGE"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
CLASSES = ("entailment", "neutral", "contradiction")
# The most tokens, of both texts together, that it was trained to read.
MOST_TOKENS = 512
# GELU never falls below this.
GELU_FLOOR = -0.17
# Seven bits for the weights: with eight, AVX2's 16-bit sums overflow.
_LARGEST_CODE = 63
# Of the rounded weights that are kept between runs. It rises with any change to `graph_weights`.
_KEPT_FORMAT = 1


class Deberta:
    """folder: the hub repository's `FILES`. graph: from `training.graphs.deberta`.
    weights: from `graph_weights`.

    Each run holds one pair and no padding. Rounding to int8 would turn the last bits that a batch
    changes into errors of a hundredth; alone, a pair gives the same bits every time.
    """

    def __init__(self, folder: Path, graph: bytes, weights: Arrays) -> None:
        self._graph = Graph(graph, weights)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # The table is 200 MB, of which a run reads a few rows.
        checkpoint = safe_open(folder / "model.safetensors", "numpy")
        self._embeddings = checkpoint.get_slice("deberta.embeddings.word_embeddings.weight")
        self._buckets = position_buckets(json.loads((folder / "config.json").read_bytes()))

    def tokens(self, premise: str, hypothesis: str) -> list[int]:
        """The ids of a pair."""
        return self._tokenizer.encode(premise, hypothesis).ids

    def fits(self, a: str, b: str) -> bool:
        """Whether it can read the whole pair."""
        return len(self.tokens(a, b)) <= MOST_TOKENS

    def logits(self, *pairs: tuple[str, str]) -> np.ndarray:
        """(pairs, CLASSES), for pairs of a premise and a hypothesis with equally many tokens."""
        rows = [self.tokens(*pair) for pair in pairs]
        steps = np.arange(len(rows[0]))
        buckets = self._buckets[steps[:, None] - steps + MOST_TOKENS]
        first, last = buckets[0, -1], buckets[-1, 0]
        vectors = {i: self._embeddings[i : i + 1][0] for i in set().union(*rows)}
        inputs = {
            "embedded": np.array([[vectors[i] for i in row] for row in rows], np.float32),
            "buckets": buckets - first,
            "first_bucket": np.array([first]),
            "bucket_end": np.array([last + 1]),
        }
        return self._graph(inputs)["logits"]


def open_deberta(name: str, graph: bytes, adapter: Arrays) -> Deberta:
    """The classifier "hub id@revision" with the adapter added, downloaded first if need be."""
    folder = hub_folder(name, FILES, FOLDER_VARIABLE)
    try:
        return Deberta(folder, graph, _kept_weights(name, folder, adapter))
    except Exception as error:  # The three libraries' errors have no common base.
        raise StorageError(f"{folder} is damaged, or is not {name}: {error}") from None


def _kept_weights(name: str, folder: Path, adapter: Arrays) -> Arrays:
    """`graph_weights`, made once. Where they can't be kept, they are made at every start."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    digest = hashlib.sha256(name.encode() + save(adapter)).hexdigest()[:16]
    path = Path(HF_ASSETS_CACHE, "skelsim", f"judge-{_KEPT_FORMAT}-{digest}.safetensors")
    with suppress(OSError, SafetensorError):
        return load_file(path)
    weights = graph_weights(folder, adapter)
    with suppress(OSError, SkelsimError):
        path.parent.mkdir(parents=True, exist_ok=True)
        save_bytes(path, save(weights))
    return weights


def graph_weights(folder: Path, adapter: Arrays) -> Arrays:
    """The checkpoint's weights in the form, and under the names, that the graph asks for.

    adapter: for some layers, `up` and `down`, whose product is added to the layer's weight.
    """
    config = json.loads((folder / "config.json").read_bytes())
    heads = config["num_attention_heads"]
    with safe_open(folder / "model.safetensors", "numpy") as file:
        names = [name for name in file.keys() if "word_embeddings" not in name]  # noqa: SIM118
        stored = {n.removeprefix("deberta."): file.get_tensor(n).astype(np.float32) for n in names}
    for layer in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
        up, down = (adapter[f"{layer}.{part}"].astype(np.float32) for part in ("up", "down"))
        stored[f"{layer}.weight"] += up @ down

    def dense(name: str) -> tuple[np.ndarray, np.ndarray]:
        return stored[f"{name}.weight"], stored[f"{name}.bias"]

    weights = {n: w for n, w in stored.items() if "LayerNorm" in n and "encoder.L" not in n}
    table = stored["encoder.rel_embeddings.weight"]
    gain, shift = dense("encoder.LayerNorm")
    table = (table - table.mean(1, keepdims=True)) / table.std(1, keepdims=True) * gain + shift
    # Dividing the queries spares the graph a division of each of attention's three terms.
    damping = np.float32((3 * config["hidden_size"] / heads) ** -0.5)
    for layer in (f"encoder.layer.{i}" for i in range(config["num_hidden_layers"])):
        attention = f"{layer}.attention.self"
        query, key, value = (dense(f"{attention}.{p}_proj") for p in ("query", "key", "value"))
        query = query[0] * damping, query[1] * damping
        for name, (weight, bias) in (("queries", query), ("keys", key)):
            by_head = (table @ weight.T + bias).T.reshape(heads, -1, len(table))
            weights[f"{layer}.position_{name}"] = np.ascontiguousarray(by_head)
        weight, bias = map(np.concatenate, zip(query, key, value, strict=True))
        weights |= _in_int8(f"{layer}.project", weight, bias)
        weights |= _in_int8(f"{layer}.merge", *dense(f"{layer}.attention.output.dense"))
        weights |= _in_int8(f"{layer}.expand", *dense(f"{layer}.intermediate.dense"))
        weight, bias = dense(f"{layer}.output.dense")
        weights |= _in_int8(f"{layer}.shrink", weight, bias, floor=GELU_FLOOR)
    order = [config["label2id"][name] for name in CLASSES]
    weights["pooler.weight"], weights["pooler.bias"] = dense("pooler.dense")
    weight, bias = dense("classifier")
    return weights | {"classifier.weight": weight[order], "classifier.bias": bias[order]}


def _in_int8(name: str, weight: np.ndarray, bias: np.ndarray, floor: float = 0) -> Arrays:
    """A linear layer with a scale for each output, whose input arrives less its `floor`."""
    scales = np.abs(weight).max(1) / _LARGEST_CODE
    codes = np.rint(weight / scales[:, None])
    return {
        f"{name}.codes": np.ascontiguousarray(codes.astype(np.int8).T),
        f"{name}.scales": scales,
        f"{name}.bias": bias + floor * codes.sum(1) * scales,
    }


def position_buckets(config: dict) -> np.ndarray:
    """The position table's row for each offset from -MOST_TOKENS: exact when near, then by log."""
    count, farthest = config["position_buckets"], config["max_position_embeddings"]
    offsets, near = np.arange(-MOST_TOKENS, MOST_TOKENS), count // 2
    distance = np.abs(offsets)
    growth = np.log(np.maximum(distance, near) / near) / np.log((farthest - 1) / near)
    distance = np.where(distance <= near, distance, np.ceil(growth * (near - 1)) + near)
    return np.clip(np.sign(offsets) * distance + count, 0, 2 * count - 1).astype(np.int64)

"""The keyword arguments of sentence-transformers: each is honoured, or refused by name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from skelsim.errors import InputError
from skelsim.model.batching import chunks

_TENSORS = "For tensors, use the classes in skelsim.integrations.sentence_transformers."
_THREADS = "To use more cores, give load a number of threads."
_PROMPTS = "skelsim's models take no prompts."

# For each argument: the values, besides None, that ask for what happens anyway, and what to do
# about any other.
_Fixed = dict[str, tuple[tuple[object, ...], str]]
_SHARED: _Fixed = {
    "convert_to_numpy": ((True,), _TENSORS),
    "convert_to_tensor": ((False,), _TENSORS),
    "device": (("cpu",), 'skelsim runs on "cpu" only.'),
    "prompt": (("",), _PROMPTS),
    "prompt_name": ((), _PROMPTS),
    "pool": ((), _THREADS),
    "chunk_size": ((), _THREADS),
}
_OF_VECTORS: _Fixed = _SHARED | {
    # False means "as the model gives them", and ours gives them at unit length.
    "normalize_embeddings": ((True, False), "It is True or False."),
    "output_value": (("sentence_embedding",), "There is one vector for each text."),
    "precision": (("float32",), "Give the float32 vectors to quantize_embeddings."),
    "truncate_dim": ((), "The vectors were not trained to be cut short."),
}
_OF_SCORES: _Fixed = _SHARED | {
    "activation_fn": ((), "The scores are not logits. Apply your function to the result."),
    "apply_softmax": ((False,), "There is one score for each pair."),
}


@dataclass(frozen=True)
class Pace:
    """How a call works through its rows."""

    batch_size: int | None = None
    show_progress_bar: bool | None = None

    def __post_init__(self) -> None:
        size = self.batch_size
        if size is not None and not (isinstance(size, Integral) and size >= 1):
            raise InputError(f"batch_size must be a whole number, 1 or more, not {size!r}.")

    def steps(self, *columns: Sequence[str]) -> Iterator[slice]:
        """The stretches of rows to take on, one after another."""
        stretches = chunks(*columns, most=self.batch_size)
        if not self.show_progress_bar:
            yield from stretches
            return
        from tqdm import tqdm

        with tqdm(total=len(columns[0]), unit=" rows") as bar:
            for rows in stretches:
                yield rows
                bar.update(rows.stop - rows.start)


def check_options(method: str, options: Mapping[str, Any]) -> None:
    """Refuse any of `options` that asks `method` for something that it does not do."""
    fixed = _OF_VECTORS if method == "encode" else _OF_SCORES
    for name, value in options.items():
        if name not in fixed:
            raise TypeError(f"{method}() got an unexpected keyword argument {name!r}")
        harmless, advice = fixed[name]
        # As text, so that torch.device("cpu") is "cpu". To output_value, None means "everything".
        unset = value is None and name != "output_value"
        if not unset and str(value) not in map(str, harmless):
            raise InputError(f"{method} can't honour {name}={repr(value)[:40]}. {advice}")


def one_of(method: str, **spellings: Any) -> Any:
    """The value of an argument that has several names."""
    given = [value for value in spellings.values() if value is not None]
    if len(given) != 1:
        raise InputError(f"{method} takes exactly one of: {', '.join(spellings)}.")
    return given[0]

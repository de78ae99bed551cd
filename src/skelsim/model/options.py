"""The arguments of sentence-transformers' methods: each is honoured, or refused by name."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from skelsim.errors import InputError
from skelsim.model.batching import chunks
from skelsim.model.texts import Missing, checked_texts

_OPTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def checked_input(method: str, first: Any, options: dict[str, Any]) -> Any:
    """The `first` argument, under any of its names. The other options must change nothing."""
    names = _OPTIONS["first_argument"][method]
    spelled = [first, *(options.pop(name, None) for name in names[1:])]
    inputs = [value for value in spelled if value is not None]
    if len(inputs) != 1:
        raise InputError(f"{method} takes exactly one of: {', '.join(names)}.")
    known = _OPTIONS["shared"] | _OPTIONS["vectors" if method == "encode" else "scores"]
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"{method}() got an unexpected keyword argument {name!r}")
        # As text, so that torch.device("cpu") is "cpu". To output_value, None means "everything".
        unset = value is None and name != "output_value"
        if not unset and str(value) not in known[name]["harmless"]:
            raise InputError(f"{method} can't honour {name}={value!r:.40}. {known[name]['advice']}")
    return inputs[0]


def unzipped_pairs(pairs: Any, missing: Missing) -> tuple[list[str], list[str], bool]:
    """The first texts, the second texts, and whether `pairs` was itself one pair."""
    if hasattr(pairs, "columns"):  # A data frame, which would iterate by column.
        pairs = pairs.to_numpy()
    if isinstance(pairs, str | bytes | Mapping) or not isinstance(pairs, Iterable):
        raise InputError(f"pairs must be a sequence of pairs, not {type(pairs).__name__}.")
    rows = list(pairs)
    single = len(rows) == 2 and any(isinstance(row, str) for row in rows)
    texts = []
    for position, row in enumerate([rows] if single else rows):
        name = "pairs" if single else f"pairs[{position}]"
        if len(pair := checked_texts(row, name, missing)) != 2:
            raise InputError(f"{name} must be two texts, not {len(pair)}.")
        texts += pair
    return texts[::2], texts[1::2], single


def steps(*columns: Sequence[str], batch_size: int | None, bar: bool | None) -> Iterator[slice]:
    """The stretches of rows to take on, one after another, perhaps under a progress bar."""
    if batch_size is not None and not (isinstance(batch_size, Integral) and batch_size >= 1):
        raise InputError(f"batch_size must be a whole number, 1 or more, not {batch_size!r}.")
    stretches = chunks(*columns, most=batch_size)
    if not bar:
        yield from stretches
        return
    from tqdm import tqdm

    with tqdm(total=len(columns[0]), unit=" rows") as shown:
        for rows in stretches:
            yield rows
            shown.update(rows.stop - rows.start)

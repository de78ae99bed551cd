"""Comparisons as a pandas or Polars data frame. The caller has imported whichever it is."""

import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

from skelsim.errors import InputError
from skelsim.results import Comparison, describe

_COLUMNS = {
    "score": float,
    "same": float,
    "verdict": str,
    "reasons": str,
    "relation": str,
    "entails": float,
    "entailed_by": float,
    "contradicts": float,
    "warnings": str,
}


def frame_maker(texts_a: object, texts_b: object) -> Callable[[Sequence[Comparison]], Any]:
    """What turns results into a frame of the library that these columns come from."""
    if columns := _series_of("pandas", texts_a, texts_b):
        index, make = columns[0].index, sys.modules["pandas"].DataFrame
        if not index.equals(columns[-1].index):
            raise InputError(
                "texts_a and texts_b have different indexes, so it is unclear which rows are "
                "pairs. Align them, or give one as a list to pair them by position."
            )
        floats = {name: kind for name, kind in _COLUMNS.items() if kind is float}
        return lambda results: make(map(_row, results), index, list(_COLUMNS)).astype(floats)
    if _series_of("polars", texts_a, texts_b):
        make = sys.modules["polars"].DataFrame
        return lambda results: make(list(map(_row, results)), _COLUMNS, orient="row")
    raise InputError(
        f"compare_frame takes pandas or Polars Series, not {type(texts_a).__name__}. "
        "For other sequences, use compare_many."
    )


def _series_of(library: str, *columns: object) -> list[Any]:
    module = sys.modules.get(library)
    return [column for column in columns if module and isinstance(column, module.Series)]


def _row(result: Comparison) -> list[Any]:
    cells = {name: getattr(result, name) for name in _COLUMNS}
    cells["reasons"] = describe(result.reasons)
    cells["warnings"] = "; ".join(result.warnings)
    # A missing score is null, since Polars holds NaN to be greater than any threshold.
    if math.isnan(result.score):
        cells["score"] = cells["reasons"] = None
    return list(cells.values())

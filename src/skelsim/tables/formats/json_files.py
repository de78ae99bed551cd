"""Read JSON and JSON Lines."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import chain, filterfalse
from typing import Any

from skelsim.errors import InputError, warn
from skelsim.tables.source import Source
from skelsim.tables.table import MAX_LINE, Row, Table, check_width, distinct, numbered

_MAX_DEPTH = 100
_TOO_DEEP = f"its lists and objects are nested over {_MAX_DEPTH} deep, the limit"


def read_json(source: Source, one_a_line: bool) -> Table:
    """Stream JSON Lines, or load one document. `one_a_line` decides for a file of one line."""
    decoder = json.JSONDecoder(object_pairs_hook=_keep_every_key, parse_float=_exact, strict=False)

    def parse(text: str, line: int) -> Any:
        try:
            value = decoder.decode(text)
            if text.count("[") + text.count("{") > _MAX_DEPTH and _is_too_deep(value):
                raise RecursionError
        except json.JSONDecodeError as error:
            near = " ".join(text[max(error.pos - 20, 0) : error.pos + 20].split())
            raise InputError(
                f"{source.name} is not valid JSON at line {line + error.lineno - 1}, "
                f"near {near!r}: {error.msg.removesuffix(' at')}."
            ) from error
        except (RecursionError, ValueError, ArithmeticError) as error:
            cause = _TOO_DEEP if isinstance(error, RecursionError) else error
            raise InputError(f"can't read {source.name} from line {line} on: {cause}.") from None
        return value

    def parsed_lines() -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(source.lines(), 1):
            if not line.isspace():
                yield number, parse(line.rstrip(), number)

    if _is_lines(source, one_a_line):
        return _table(source.name, parsed_lines)
    document = parse(source.document(), 1)
    items = _items(source.name, document)
    table = _table(source.name, lambda: enumerate(items, 1))
    return table if items is document else replace(table, lost="the object around its rows")


def _is_lines(source: Source, one_a_line: bool) -> bool:
    """Whether each line is a row, and no part of one document that is laid out over several."""
    with source.text() as text:
        pieces = filterfalse(str.isspace, iter(partial(text.readline, MAX_LINE), ""))
        if not (first := next(pieces, "")):
            raise InputError(f"{source.name} is empty.")
        more = first.endswith(("\r", "\n")) and any(pieces)
    if more or (one_a_line and first.lstrip().startswith("{")):
        with suppress(json.JSONDecodeError, RecursionError):
            json.loads(next(filterfalse(str.isspace, source.lines())), parse_int=str, strict=False)
            return True
    return False


def _exact(spelling: str) -> float | Decimal:
    """A float if writing it gives the same number back, and else a Decimal."""
    number = float(spelling)
    is_exact = repr(number) == spelling or Decimal(repr(number)) == Decimal(spelling)
    return number if is_exact else Decimal(spelling)


def _is_too_deep(value: Any) -> bool:
    level: list[Any] = [[value]]
    for _ in range(_MAX_DEPTH + 1):
        inside = (outer.values() if isinstance(outer, dict) else outer for outer in level)
        level = [inner for inner in chain.from_iterable(inside) if isinstance(inner, list | dict)]
    return bool(level)


def _keep_every_key(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) == len(pairs):
        return fields
    keys, values = zip(*pairs, strict=True)
    return dict(zip(distinct(keys), values, strict=True))


def _items(name: str, document: Any) -> list[Any]:
    """The rows of a list, of an object of columns, or of an object around one list of objects."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if {"columns", "data"} <= document.keys() <= {"columns", "data", "index"}:
        with suppress(TypeError, ValueError):
            return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    arrays = (key for key, value in document.items() if isinstance(value, list))
    lists = [key for key in arrays if set(map(type, document[key])) == {dict}]
    if len(lists) > 1:
        raise InputError(f"{name} holds several tables: {', '.join(lists)}. Save one on its own.")
    if lists:
        if len(document) > 1:
            warn(f'{name}: the rows are those of "{lists[0]}". The keys beside it are left out.')
        return document[lists[0]]
    if values and all(isinstance(value, dict) for value in values):
        if not all(key.isdigit() for value in values for key in value):
            return [_keep_every_key([("key", key), *row.items()]) for key, row in document.items()]
        labels = dict.fromkeys(label for value in values for label in value)
        values = [[value.get(label) for label in labels] for value in values]
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    return [document]


def _fields(item: Any) -> dict[str, Any]:
    if isinstance(item, dict):
        return item
    if isinstance(item, list):
        return {numbered(position): cell for position, cell in enumerate(item)}
    return {} if item is None else {"text": item}


def _table(name: str, items: Callable[[], Iterator[tuple[int, Any]]]) -> Table:
    keys: dict[str, Any] = {}
    total = 0
    for _, item in items():
        keys.update(_fields(item))
        check_width(name, len(keys))
        total += 1
    if not keys:
        raise InputError(f"{name} has no rows.")

    def rows() -> Iterator[Row]:
        for number, item in items():
            yield Row(number, list(map(_fields(item).get, keys)))

    return Table(name, list(keys), total, rows)

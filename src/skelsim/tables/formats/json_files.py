"""Read JSON and JSON Lines."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from skelsim.errors import InputError, warn
from skelsim.tables.columns import distinct, numbered
from skelsim.tables.source import Source
from skelsim.tables.table import Row, Table


def read_json(source: Source, one_a_line: bool) -> Table:
    """Stream JSON Lines, or load one document. `one_a_line` decides for a file of one line."""
    decode = json.JSONDecoder(object_pairs_hook=_keep_every_key, strict=False).decode

    def parse(text: str, line: int) -> Any:
        try:
            return decode(text)
        except json.JSONDecodeError as error:
            near = " ".join(text[max(error.pos - 20, 0) : error.pos + 20].split())
            raise InputError(
                f"{source.name} is not valid JSON at line {line + error.lineno - 1}, "
                f"near {near!r}: {error.msg}."
            ) from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"can't read {source.name} from line {line} on: {error}.") from error

    def lines() -> Iterator[tuple[int, str]]:
        with source.text() as text:
            yield from ((n, line.rstrip()) for n, line in enumerate(text, 1) if not line.isspace())

    head = [line for _, line in islice(lines(), 2)]
    if not head:
        raise InputError(f"{source.name} is empty.")
    try:
        first = parse(head[0], 1)
    except InputError:
        with source.text() as text:
            first = parse(text.read(), 1)
    else:
        if len(head) > 1 or (one_a_line and isinstance(first, dict)):
            return _table(source.name, lambda: ((n, parse(line, n)) for n, line in lines()))
    items = _items(source.name, first)
    return _table(source.name, lambda: enumerate(items, 1))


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
        try:
            return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
        except (TypeError, ValueError):
            pass
    lists = [key for key, value in document.items() if _is_list_of_objects(value)]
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


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}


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
        total += 1
    if not keys:
        raise InputError(f"{name} has no rows.")
    columns = list(keys)

    def rows() -> Iterator[Row]:
        for number, item in items():
            yield Row(number, list(map(_fields(item).get, columns)))

    return Table(name, columns, total, rows)

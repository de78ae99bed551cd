"""A cell as text, as a number, as a yes or no, or as what a spreadsheet takes for a formula."""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from skelsim.text.lexicon import LEXICON

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_YES, _NO, _ALIKE, _DENIALS = (
    LEXICON.words(f"tables.{name}") for name in ("yes", "no", "alike", "denials")
)
_ANSWERS = dict.fromkeys(_YES | _ALIKE, True) | dict.fromkeys(_NO, False)
_ANSWERS |= {denial + word: False for denial in _DENIALS for word in _ALIKE}
# A spreadsheet drops every NUL, and the byte-order mark at the start of a file.
_SIGNED = re.compile(r"[\s\0\ufeff]*[-+=@＝＋－＠]")
# These call no function and name no cell.
_HARMLESS = re.compile(
    r"""[-+]+                                           # a dash for "none"
      | [-+]\ ?[$€£]?[.,]?\d[\d.,:'\s]*([eE][-+]?\d+)?[%$€£]?  # a number
      | \+\ ?\(?\d[-\d\s.()/]{6,}((x|ext\.?)\ ?\d+)?    # a phone number
    """,
    re.VERBOSE,
)
_QUOTED_WORD = re.compile(r"'[-+=@\w]+'(?![\w!])")


def cell_text(cell: Any) -> str:
    """The cell as a CSV shows it: "" when missing or NaN, JSON when nested."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, bool | list | tuple | dict):
        return cell_json(cell)
    if isinstance(cell, timedelta):
        return duration_text(1000 * (cell // timedelta.resolution))
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return str(cell)


def duration_text(nanoseconds: int) -> str:
    """A duration as a spreadsheet shows it: 26:00:00, -0:00:01.5."""
    seconds, fraction = divmod(abs(nanoseconds), 10**9)
    sign = "-" if nanoseconds < 0 else ""
    decimals = f".{fraction:09}".rstrip(".0")
    return f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimals}"


def cell_json(cell: Any) -> str:
    """The cell as valid JSON: a Decimal with all its digits, NaN as null, infinity as text."""
    try:
        return _encode(cell)
    except ValueError:
        if isinstance(cell, dict):
            fields = (f"{_encode(str(key))}: {cell_json(inner)}" for key, inner in cell.items())
            return "{" + ", ".join(fields) + "}"
        if isinstance(cell, list | tuple):
            return "[" + ", ".join(map(cell_json, cell)) + "]"
        if isinstance(cell, Decimal) and cell.is_finite():
            return str(cell)
        return "null" if math.isnan(cell) else _encode(str(cell))


def _text_unless_decimal(cell: Any) -> str:
    if isinstance(cell, Decimal):
        raise ValueError("the json module can't write a Decimal as a number")
    return cell_text(cell)


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_text_unless_decimal).encode


def cell_number(cell: Any) -> float | None:
    """The number in a cell, written with a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", cell_text(cell)).strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def cell_answer(cell: Any) -> bool | None:
    """The yes or no in a cell: true, No, SAME, not_duplicate..."""
    return _ANSWERS.get(re.sub(r"[\s_-]", "", cell_text(cell)).casefold())


def is_formula(text: str) -> bool:
    """Whether some spreadsheet would run the text, were it a CSV's cell with no ' in front."""
    return bool(_SIGNED.match(text)) and not _HARMLESS.fullmatch(text.strip())


def unmarked(text: str) -> str:
    """The text to compare, for a cell that may have been marked. In `'-v' is a flag`, none was."""
    is_marked = text.startswith("'") and is_formula(text[1:]) and not _QUOTED_WORD.match(text)
    return text[1:] if is_marked else text


def filled(cells: Sequence[Any]) -> list[str]:
    """The texts of the cells that are not blank."""
    return [text for cell in cells if (text := cell_text(cell).strip())]


def is_blank(cells: Sequence[Any]) -> bool:
    for cell in cells:
        if cell is not None and (not isinstance(cell, str) or cell.strip()):
            return False
    return True


def used_width(cells: Sequence[Any]) -> int:
    """How many cells there are, not counting blank ones at the end."""
    count = len(cells)
    while count and is_blank(cells[count - 1 : count]):
        count -= 1
    return count

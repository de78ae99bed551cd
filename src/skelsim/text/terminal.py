"""Users' text, made safe to show in a terminal or a report."""

import re

_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]")
# Control characters, but for tabs and line ends, and those that reverse the text after them.
_OBEYED = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def printable(text: str, *, lines: bool = False) -> str:
    r"""`text` with each character that a terminal would obey spelled out, as JSON does: \u001b.

    Tabs and line breaks become spaces, unless `lines`.
    """
    if not lines:
        text = _BREAKS.sub(" ", text)
    return _OBEYED.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def storable(text: str) -> str:
    """`printable`, with nothing that XML or UTF-8 can't hold."""
    return re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", printable(text))

"""Makes the API reference from the table of Python names in interface.md."""

import re
from pathlib import Path
from typing import Any


def public_names() -> dict[str, list[str]]:
    """Each dotted name on the list, with its public members."""
    text = Path(__file__).with_name("interface.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(skelsim\.[\w.]+)` \|(.*)\|$", text, re.MULTILINE)
    return {name: re.findall(r"`(\w+)`", members) for name, members in rows}


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    if page.file.src_uri != "api.md":
        return markdown
    entries = [
        f"::: {name}\n    options:\n      members: {members}"
        for name, members in public_names().items()
    ]
    return "\n\n".join(["# API reference", *entries])

"""The package's Jinja templates."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any


def rendered(beside: str, name: str, values: Mapping[str, Any], **filters: Any) -> str:
    """The template `name`, in the folder of the file `beside`. HTML and XML escape each value."""
    from jinja2 import Environment, FileSystemLoader

    loader, is_markup = FileSystemLoader(Path(beside).parent), name.endswith((".html", ".xml"))
    pages = Environment(
        loader=loader, autoescape=is_markup, trim_blocks=True, keep_trailing_newline=True
    )
    pages.filters |= filters
    return pages.get_template(name).render(values)

"""Markdown, as the page that it makes, with what a renderer would drop put back."""

import re
from collections.abc import Iterator
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from skelsim.documents.assembly import Paragraph, Piece
from skelsim.documents.document import Block, Document
from skelsim.documents.limits import MAX_BLOCKS, refuse_over
from skelsim.documents.markup.html import html_document
from skelsim.documents.plain import indent
from skelsim.errors import InputError
from skelsim.text.lexicon import LEXICON

# The parser drops what lies deeper. A list takes two levels.
_DEEPEST = 40
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(.*?\n)(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_BLOCK = re.compile(r"\S[ \t]*+\n[ \t]*+(?=\n|[-+*#>]|\d+[.)])|\|(?!\s*$)", re.M)
_TAG = re.compile(r"<(?=/?([a-zA-Z][\w:-]*)|(?!!--))")
# The parser's time is a paragraph's marks times its length, so it gets so many at a time.
_STRETCH = re.compile(r"(?:[\w ]*+[^\w ]?){1,400}+(?:[^\n]{0,400}+\n|\S{0,400}+ )?")
_DATA = re.compile(r"\(data:[\w/+;,=-]*+\)")


def markdown_document(source: str, name: str) -> Document:
    """CommonMark with tables and struck-out text. Each line of front matter is a block."""
    refuse_over(MAX_BLOCKS, len(_BLOCK.findall(source)), "paragraphs and cells", name)
    front_matter = []
    if front := _FRONT_MATTER.match(source):
        for number, line in enumerate(front[1].split("\n"), 2):
            block = Block(kind="code", region="front matter", level=indent(line))
            front_matter.append(Paragraph([Piece(line, number, is_exact=True)], block))
        source = "\n" * front[0].count("\n") + source[front.end() :]
    return html_document("<body>" + "".join(_page(source, name)), name, front_matter)


def _page(source: str, name: str) -> Iterator[str]:
    """HTML in which each block stands on the line that it has in the source."""
    options = {"maxNesting": _DEEPEST + 2, "inline_definitions": True, "store_labels": True}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    markdown.core.ruler.before("inline", "whole", lambda state: _make_whole(state, name))
    tokens = markdown.parse(source)
    inline = [child for token in tokens for child in token.children or ()]
    used, tags, line = {child.meta.get("label") for child in inline}, _tags(source), 0
    for token in [*tokens, *inline]:
        if token.type in ("html_inline", "html_block"):
            token.content = _TAG.sub(lambda at: "<" if at[1] in tags else "&lt;", token.content)
    for token in tokens:
        if token.type == "definition":
            address = markdown.normalizeLinkText(token.meta["url"])
            typed = escape(f"[{token.meta['label']}]: {address} {token.meta['title']}")
            markup = "" if token.meta["id"] in used else f"<p>{typed}</p>"
            used.discard(token.meta["id"])
        elif token.type in ("fence", "code_block"):
            info = f' info="{escape(token.info.strip())}"' if token.info.strip() else ""
            fence = "\n" if token.type == "fence" else ""
            markup = f"<pre{info}><code>{fence}{escape(token.content)}</code></pre>"
        else:
            markup = markdown.renderer.render([token], markdown.options, {})
        markup = "\n" * (token.map[0] - line if token.map else 0) + markup
        line += markup.count("\n")
        yield markup


def _tags(source: str) -> set[str]:
    """Those that are markup. Any other is text that someone typed, as in "Dear <name>"."""
    known = {*LEXICON.words("html.blocks"), *LEXICON.words("html.inline")}
    closed = set(re.findall(r"</(\w+)\s*>", source)) & {*known, "script", "style", "iframe"}
    inner = re.findall(r"<(\w+)", source) if closed & {"math", "svg"} else []
    return {*closed, *inner, *LEXICON.words("html.never_typed")}


def _make_whole(state: StateCore, name: str) -> None:
    """Gives items their typed numbers, and rows the cells beyond their header's."""
    lines = state.src.split("\n")
    tokens, line, cells, number = [], 0, 0, ""
    for token in state.tokens:
        line = token.map[0] if token.map else line
        if token.level > _DEEPEST:
            raise InputError(f"{name} is nested too deeply to read, at line {line + 1}.")
        # So each paragraph has its tags, and the renderer adds no lines of its own.
        token.hidden = token.block = False
        # A list that is numbered 1, 1, 1 counts up.
        if token.type == "list_item_open" and token.info not in ("", number):
            token.attrs["value"] = number = token.info
        elif token.type == "tr_close":
            row = escapedSplit(lines[line].lstrip("> \t").removeprefix("|"))
            for extra in filter(str.strip, row[cells:]):
                tokens += [Token("td_open", "td", 1), *_stretches(extra), Token("", "td", -1)]
            cells = 0
        cells += token.type in ("td_open", "th_open")
        tokens += _stretches(token.content) if token.type == "inline" else [token]
    state.tokens = tokens


def _stretches(content: str) -> Iterator[Token]:
    if "`" not in content:
        # 2*3*4 is not 234, nor a*b*c abc.
        content = re.sub(r"(?<=\d)\*(?=\d)|(?<=\b\w)\*(?=\w\b)", r"\\*", content)
    # A picture that is written into the text stays whole.
    for match in _STRETCH.finditer(_DATA.sub(lambda data: "x" * len(data[0]), content)):
        if stretch := content[match.start() : match.end()]:
            yield Token("inline", "", 0, content=stretch.rstrip(), children=[])
            yield Token("text", "", 0, content=stretch[len(stretch.rstrip()) :])

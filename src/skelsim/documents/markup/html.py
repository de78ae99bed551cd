"""HTML: the words that a browser shows, and as parts all else that is not formatting."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, pairwise
from typing import NamedTuple

from turbohtml import Axis, Comment, Element, Node, ProcessingInstruction, Text, parse

from skelsim.documents import assembly, limits
from skelsim.documents.assembly import BOX, Paragraph, Piece, assemble, link, part, shown
from skelsim.documents.document import Block, Cell, Document, Kind
from skelsim.documents.limits import refuse_over
from skelsim.documents.markup.css import Styles
from skelsim.documents.notation import formula, integer, numeral
from skelsim.documents.plain import indent
from skelsim.text.lexicon import LEXICON

_Attributes = dict[str, str]
# The parser forgets the first of more than 16, whereas a browser goes on applying it.
_MOST_LEFT_OPEN = 15


def html_document(source: str, name: str, front_matter: Sequence[Paragraph] = ()) -> Document:
    """A page, parsed as a browser does."""
    refuse_over(limits.MAX_TAGS, source.count("<"), "tags", name)
    tree = _untangled(source, name)
    goes_deeper = tree.xpath_one("/html/*" + "/*" * (limits.MAX_DEPTH + 1)) is not None
    refuse_over(limits.MAX_DEPTH, limits.MAX_DEPTH + goes_deeper, "tags within each other", name)
    text, in_scripts = tree.text, sum(len(each.text) for each in tree.select("script, style"))
    letters = len(text) - text.count(" ") - text.count("\t") - in_scripts
    refuse_over(limits.MAX_CHARACTERS, letters, "characters of text", name)
    reader = _Reader(tree, name)
    reader.children(tree, _Within())
    return assemble([*front_matter, *reader.paragraphs, *reader.styles.unapplied], name)


def _untangled(source: str, name: str) -> Node:
    """The tree. Where many tags that only set a font are never closed, they end at once.

    A browser opens them again in each later paragraph, and so nests an old page ever deeper.
    """
    parsed = partial(parse, source_locations=True, allow_declarative_shadow_roots=False)
    tree, most = parsed(source), 2 * limits.MAX_TAGS
    fonts = tree.find_all(LEXICON.entry("html.fonts"), limit=most + 1)
    refuse_over(most, len(fonts), "tags that are left open", name)
    typed = ((node, node.source_location) for node in fonts)
    unclosed = {at.start_tag.end_offset: node for node, at in typed if at and not at.end_tag}
    if len(unclosed) <= _MOST_LEFT_OPEN:
        return tree
    styles, mended = Styles(tree), []
    for start, end in pairwise([0, *sorted(unclosed)]):
        node, given = unclosed[end], _attributes(unclosed[end])
        names = {node.tag, given.get("id"), *given.get("class", "").split()}
        has_effect = names & styles.named or any(styles.of(node, given))
        mended.append(source[start:end] + ("" if has_effect else f"</{node.tag}>"))
    return parsed("".join(mended) + source[end:])


class _Within(NamedTuple):
    """What an element has from those around it. `cells` are the rest of its table's."""

    kind: Kind = "paragraph"
    level: int = 0
    state: str = ""
    is_exact: bool = False
    target: str = ""
    cell: Cell | None = None
    cells: Iterator[Cell] = iter(())


class _Reader:
    def __init__(self, tree: Node, name: str) -> None:
        self.paragraphs = [Paragraph()]
        self.styles, self._name = Styles(tree), name
        self._quoted = set(tree.select(LEXICON.entry("html.quoted")))
        self._line, self._reopened = 1, 0
        self._tables, self._blocks = count(), count(1)
        self._next_numbers: dict[Element, int] = {}
        self._has_words = False

    def children(self, parent: Node, within: _Within) -> None:
        for node in parent:
            if isinstance(node, Text):
                self._text(node.data, within)
            elif isinstance(node, Element) and node.tag != "style":
                self._element(node, within)
            elif isinstance(node, Comment | ProcessingInstruction):
                self._keep("a comment", node.html.removeprefix("<!--").removesuffix("-->"))
                self._line += node.data.count("\n")

    def _text(self, text: str, within: _Within) -> None:
        for number, line in enumerate(text.split("\n")):
            self._line += bool(number)
            if number and within.kind == "code":
                self._start(within)
            if within.kind == "code" and not self._has_words:
                self.paragraphs[-1].block.level += indent(line)
            self._write(" " * bool(number) + line, within)

    def _write(self, text: str, within: _Within) -> None:
        piece = Piece(text, self._line, None, within.is_exact, within.state, within.target)
        self.paragraphs[-1].pieces.append(piece)
        if text.strip() and not self._has_words:
            self._has_words = True
            refuse_over(limits.MAX_BLOCKS, next(self._blocks), "paragraphs and cells", self._name)

    def _keep(self, name: str, content: str, text: str | None = None) -> None:
        if content := content and " ".join(content.split()):
            kept = part(name, content, content if text is None else text)
            self.paragraphs[-1].pieces.append(Piece("", self._line, attached=[kept]))

    def _start(self, within: _Within) -> None:
        """A new paragraph. An item's first one is the item itself."""
        last = self.paragraphs[-1].block
        opens_item = not self._has_words and (last.kind, within.kind) == ("item", "paragraph")
        if not (opens_item and (last.level, last.cell) == (within.level, within.cell)):
            block = Block(kind=within.kind, level=within.level, cell=within.cell)
            self.paragraphs.append(Paragraph([], block))
            self._has_words = False

    def _element(self, node: Element, outside: _Within) -> None:
        if typed := node.source_location:
            self._line, self._reopened = typed.start_tag.end_line, 0
        elif node.source_line:
            self._reopened += 1
            refuse_over(_MOST_LEFT_OPEN, self._reopened, "tags that are left open", self._name)
        given = _attributes(node)
        state, styles = self.styles.of(node, given)
        within = outside
        if state and outside.state not in (assembly.HIDDEN, assembly.STRUCK):
            within = within._replace(state=state)
        if is_block := node.tag in LEXICON.words("html.blocks"):
            within = self._open(node, within)
        if bookmark := given.get("id") or given.get("name"):
            self.paragraphs[-1].bookmarks.append(bookmark)
        if styles and not is_block and (words := node.text.split()):
            # Within a sentence, it matters where a style starts and ends.
            styles.append(f"from “{' '.join(words[:3])}” to “{' '.join(words[-3:])}”")
        self._keep("a style", "; ".join(styles))
        self._keep("a quote", "quoted" * (node in self._quoted))
        self._keep("markup", _unknown(node.tag, given))
        self._content(node, given, within)
        if is_block:
            self._has_words = True
            self._start(outside)

    def _open(self, node: Element, within: _Within) -> _Within:
        """Starts the block's first paragraph, and gives what holds within it."""
        if is_item := (tag := node.tag) in ("li", "dt", "dd"):
            within = within._replace(level=within.level + 1 + (tag == "dd"))
        elif level := LEXICON.entry("html.headings").get(tag):
            within = within._replace(kind="heading", level=level)
        elif kind := LEXICON.entry("html.kinds").get(tag):
            within = within._replace(kind=kind)
        elif tag == "table":
            within = within._replace(cells=self._cells(node, next(self._tables), within.cell))
        elif tag in ("td", "th"):
            within = within._replace(cell=next(within.cells, None), level=0)
        self._start(within._replace(kind="item") if is_item and within.kind != "quote" else within)
        if tag == "li" and (owner := node.closest("ol, ul, menu, dl")) and owner.tag == "ol":
            self.paragraphs[-1].block.number = self._number(node, owner)
        elif tag == "title":
            self.paragraphs[-1].block.region = "front matter"
        return within

    def _number(self, item: Element, owner: Element) -> str:
        step = -1 if "reversed" in owner.attrs else 1
        if owner not in self._next_numbers:
            first = len(owner.select(":scope > li")) if step < 0 else 1
            self._next_numbers[owner] = integer(owner.attr("start"), first)
        number = integer(item.attr("value"), self._next_numbers[owner])
        self._next_numbers[owner] = number + step
        return f"{numeral(number, item.attr('type') or owner.attr('type') or '')}."

    def _cells(self, table: Element, number: int, outer: Cell | None) -> Iterator[Cell]:
        # By their first column.
        reaching_down: dict[int, Cell] = {}
        for row, line in enumerate(table.select(":scope > * > tr")):
            column = 0
            for node in line.find_all(["td", "th"], axis=Axis.CHILDREN):
                while (above := reaching_down.get(column)) and above.row + above.rows > row:
                    column += above.columns
                refuse_over(limits.MAX_COLUMNS, column, "columns in a table", self._name)
                rows = max(0, integer(node.attr("rowspan"), 1)) or 65534
                columns = max(1, min(integer(node.attr("colspan"), 1), 1000))
                cell = Cell(number, row, column, rows, columns, node.tag == "th", outer)
                reaching_down[column], column = cell, column + columns
                yield cell

    def _content(self, node: Element, given: _Attributes, within: _Within) -> None:
        if (tag := node.tag) in LEXICON.words("html.exact"):
            within = within._replace(is_exact=True)
        if name := LEXICON.entry("html.as_it_is").get(tag):
            self._keep(name, within.state + node.html, " ".join(node.text.split()))
        elif tag == "math":
            self._write(_equation(node), within)
        elif tag == "img":
            self._write(f" {given.get('alt', '')} ", within)
            source = given.get("src", "")
            self._keep("a picture", within.state + source, "" if source[:5] == "data:" else source)
        elif tag == "input":
            self._input(given, within)
        elif tag == "meta":
            key = given.get("name") or given.get("http-equiv") or given.get("property", "")
            if given.get("content") and key.lower() not in LEXICON.words("html.formatting_meta"):
                self._keep("a property", f"{key}: {given['content']}")
        elif tag == "br":
            self._start(within) if within.kind == "code" else self._write(" ", within)
        elif tag == "option":
            self._write(f" {BOX['selected' in given]} ", within)
            self.children(node, within)
        elif tag == "a" and (address := given.get("href", "").strip()):
            pieces, first = self.paragraphs[-1].pieces, len(self.paragraphs[-1].pieces)
            self.children(node, within._replace(target=address[1:] * address.startswith("#")))
            leads_to = link(address, shown(pieces[first:]), self._line, None)
            self.paragraphs[-1].pieces.append(Piece(attached=leads_to))
        else:
            self.children(node, within)

    def _input(self, given: _Attributes, within: _Within) -> None:
        kind, value = given.get("type", "").lower(), given.get("value", "")
        if kind in ("checkbox", "radio"):
            self._write(f" {BOX['checked' in given]} ", within)
            self._keep("a choice of one", "radio button" * (kind == "radio"))
        if kind in ("checkbox", "radio", "hidden", "password"):
            self._keep("a field's hidden value", value * (value != "on"))
        else:
            self._write(f" {value} ", within)


def _attributes(node: Element) -> _Attributes:
    """The parser gives `class` and its like as lists of words."""
    given = node.attrs.copy().items()
    return {key: " ".join(held) if isinstance(held, list) else held or "" for key, held in given}


def _unknown(tag: str, given: _Attributes) -> str:
    """The tag with its attributes that are neither read nor formatting, if any is, or itself."""
    others = "".join(
        f' {key}="{value}"'
        for key, value in sorted(given.items())
        if f"{tag}.{key}" in LEXICON.words("html.telling_attributes")
        or LEXICON.words("html.known_attributes").isdisjoint([key, f"{tag}.{key}"])
    )
    is_known = tag in LEXICON.words("html.blocks") or tag in LEXICON.words("html.inline")
    is_kept_whole = tag in LEXICON.entry("html.as_it_is")
    return "" if is_kept_whole or (is_known and not others) else f"<{tag}{others}>"


def _equation(node: Node) -> str:
    formatting = LEXICON.words("equations.formatting")
    if not isinstance(node, Element):
        return "".join(node.text.split())
    if node.tag in formatting:
        return ""
    settings = [f"{key}={node.attr(key)}" for key in node.attrs if key not in formatting]
    return formula(node.tag, list(filter(None, map(_equation, node))), settings)

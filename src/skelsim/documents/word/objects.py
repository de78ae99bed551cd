"""What stands in a Word file's text and is no prose: equations, drawings and embedded files."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

from skelsim.documents.assembly import BOX, part
from skelsim.documents.document import Part
from skelsim.documents.notation import formula
from skelsim.documents.word.package import Element, Package, Relation, W, is_on, local, value
from skelsim.text.lexicon import LEXICON


def equation(element: Element) -> str:
    """Office Math on one line."""
    name = local(element.tag)
    if name == "t":
        return "".join((element.text or "").split()).translate(str.maketrans("−∗∙", "-*⋅"))
    formatting = LEXICON.words("equations.formatting")
    given = (e for e in element.iterfind(f"{{*}}{name}Pr/*") if local(e.tag) not in formatting)
    typed = (f"{local(each.tag)}={''.join(each.values())}" for each in given if W not in each.tag)
    settings = [each for each in typed if each not in LEXICON.words("equations.defaults")]
    inner = [equation(e) for e in element if local(e.tag) not in {*formatting, f"{name}Pr"}]
    if any(is_on(value(element, "rPr", key)) for key in ("vanish", "strike", "dstrike")):
        return formula("struck", inner)
    if name == "d" and not settings:
        return f"({'|'.join(inner)})"
    return formula(name, inner, settings)


def related_part(package: Package, relation: Relation) -> Part:
    """What a relationship leads to, by what it holds and not by how it was saved."""
    known = LEXICON.entry("word.parts").get(relation.kind)
    name = known or "a part of the file"
    if relation.target not in package.parts:
        return part(name, relation.target, relation.target)
    if relation.kind in ("chart", "diagramData", "customXml"):
        sources = [relation.target, *package.related(relation.target, "chartUserShapes")]
        held = [each for source in sources for each in _values(package.xml(source), relation.kind)]
        return part(name, "\n".join(held), " ".join(held))
    stored = package.read(relation.target)
    content: bytes | str = stored
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(BytesIO(stored)) as archive:
        members = [each for each in archive.infolist() if not each.filename.startswith("docProps")]
        content = repr(sorted((each.filename, each.file_size, each.CRC) for each in members))
        name = "an embedded workbook" if "xl/workbook.xml" in archive.namelist() else name
    return part(name, content, "" if known else relation.target)


def _values(root: Element, kind: str) -> Iterator[str]:
    # Programs repeat a chart's number formats in different places, and pad them differently.
    codes = root.xpath("//*[not(@sourceLinked='1' or @sourceLinked='true')]/@formatCode")
    codes += root.itertext("{*}formatCode", with_tail=False)
    yield from sorted({re.sub(r'[_*]\\?.|[\\" ]', "", code) for code in codes} - {"General", ""})
    for each in root.iter():
        name, text = local(each.tag), (each.text or "").strip()
        if kind == "customXml":
            yield from filter(None, [text, *(each.attrib.values() if each is not root else ())])
        elif name in ("t", "v") and text:
            yield re.sub(r"^(-?\d+)\.0+$", r"\1", text)
        elif name.endswith("Chart") or name in LEXICON.words("word.chart_settings"):
            setting = f"{name}={each.get('val', '')}".rstrip("=")
            yield from {setting} - LEXICON.words("word.chart_defaults")
        elif name == "pt" and each.findtext("{*}v"):
            yield f"[{each.get('idx')}]"
        elif name == "cxn" and each.get("type", "parOf") == "parOf":
            yield f"{each.get('srcId', '')[1:5]}→{each.get('destId', '')[1:5]}"


def drawn(element: Element) -> Iterator[Part]:
    """What an element of a drawing adds to its pictures and words. The rest is layout."""
    name, given = local(element.tag), element.attrib
    if name in ("docPr", "shape"):
        for words in filter(None, map(given.get, ("title", "descr", "alt"))):
            yield part("a picture's description", " ".join(words.split()), words)
        if is_on(given.get("hidden")):
            yield part("a hidden picture")
    elif name == "srcRect":
        cut = [round(float(re.sub(r"\D", "", given.get(side, "")) or 0) / 2000) for side in "ltrb"]
        if any(cut):
            yield part("a picture's cropping", repr(cut))
    elif name == "xfrm" and any(map(_shape, element.itersiblings())):
        turn = is_on(given.get("flipH")), is_on(given.get("flipV")), given.get("rot", "0")
        if turn != (False, False, "0"):
            yield part("a shape's direction", repr(turn))
    elif shape := _shape(element):
        yield part("a shape", shape, shape)
    elif name == "custGeom":
        yield part("a shape", repr([dict(point.attrib) for point in element.iter("{*}pt")]))


def _shape(element: Element) -> str | None:
    """Rectangles and lines are frames and rules."""
    old = LEXICON.entry("word.old_shapes").get(local(element.tag))
    shape = element.get("prst") if local(element.tag) == "prstGeom" else old
    return None if shape in ("rect", "line") else shape


def unknown(element: Element) -> Part:
    """An element that is neither read nor known to be formatting."""
    held = [
        (local(each.tag), sorted((local(k), v) for k, v in each.items()), (each.text or "").strip())
        for each in element.iter()
    ]
    shown = f"<{local(element.tag)}> {''.join(element.itertext())}"
    return part("markup", repr(held), shown.strip())


def form_value(field: Element) -> str | None:
    """What an old-style box or list shows, given the mark that begins it."""
    if (tick := field.find(f"{W}ffData/{W}checkBox")) is not None:
        return BOX[is_on(value(tick, "checked") or value(tick, "default"))]
    if (choice := field.find(f"{W}ffData/{W}ddList")) is not None:
        chosen = value(choice, "result") or value(choice, "default") or "0"
        entries = enumerate(choice.iterfind(W + "listEntry"))
        return next((each.get(W + "val", "") for i, each in entries if str(i) == chosen), "")
    return None


def choices(entries: Iterator[Element]) -> list[Part]:
    typed = [e.get(W + "displayText") or e.get(W + "value", e.get(W + "val", "")) for e in entries]
    return [part("a list's choices", repr(typed), ", ".join(typed))] if typed else []

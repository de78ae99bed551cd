"""A whole Word file: its stories, and every other part of its package."""

from collections.abc import Iterator
from dataclasses import replace

from skelsim.documents.assembly import PAGES_OF_HEADERS, Content, assemble, part, shown
from skelsim.documents.document import Document, Part, Region
from skelsim.documents.word.objects import related_part
from skelsim.documents.word.package import Package, R, Relation, W, is_on, local, value
from skelsim.documents.word.story import Reader
from skelsim.errors import InputError, warn
from skelsim.text.lexicon import LEXICON

_NOTES: dict[str, Region] = {"comments": "comments", "footnotes": "notes", "endnotes": "notes"}


def word_document(content: bytes, name: str) -> Document:
    """As it reads with every tracked change accepted."""
    package = Package(content, name)
    document = _read(package)
    if not document.text and any(each.name == "a picture" for each in document.parts):
        raise InputError(f"{name} looks scanned: it has pictures and no text. Run OCR on it first.")
    if document.unread:
        warn(f"{name} embeds another file, whose words are not read. Save it again in Word.")
    rejected = _read(Package(content, name, accept=False)) if package.is_tracked else None
    return replace(document, package=content, rejected=rejected)


def _read(package: Package) -> Document:
    reader = Reader(package)
    for kind, region in _NOTES.items():
        for name in package.related(package.main, kind):
            for note in reader.open(name, region):
                reader.notes[local(note.tag), note.get(W + "id")] = reader.story(note)
    body = reader.story(reader.open(package.main, "body"))
    margins = [*_margins(reader, "header"), *_margins(reader, "footer")]
    unanchored = [paragraph for note in reader.notes.values() for paragraph in note]
    return assemble([*body, *margins, *unanchored, *_other_parts(reader)], package.name)


def _margins(reader: Reader, region: Region) -> Iterator[Content]:
    """Each once, though every section may bring a copy; and where which is, if they differ."""
    on_pages, unshown = _pages_of_margins(reader.package, region)
    texts, seen = {}, set()
    for name in reader.package.related(reader.package.main, region):
        story = reader.story(reader.open(name, region))
        pieces = [piece for paragraph in story for piece in paragraph.pieces]
        typed = "".join(piece.state + piece.text for piece in pieces)
        key = typed, repr([each for piece in pieces for each in piece.attached])
        texts[name] = "\n".join(filter(None, (shown(each.pieces) for each in story)))
        if name not in unshown and key not in seen:
            seen.add(key)
            yield from story
    order = {at: texts[name] for at, name in sorted(on_pages.items()) if texts.get(name)}
    if len(ranks := sorted(set(order.values()))) > 1:
        ranked = [(*at, ranks.index(text)) for at, text in order.items()]
        listed = (f"section {at[0]}, {at[1]}: {text[:80]}" for at, text in order.items())
        yield part(PAGES_OF_HEADERS, repr([region, ranked]), "; ".join(listed))


def _pages_of_margins(package: Package, kind: str) -> tuple[dict[tuple[int, str], str], set[str]]:
    """The header or footer of each section's kinds of page, and those that no page has."""
    switches = package.find("settings", W + "evenAndOddHeaders")
    has_even = any(is_on(each.get(W + "val", "on")) for each in switches)
    on_pages: dict[tuple[int, str], str] = {}
    current, named = {}, set()
    for number, section in enumerate(package.xml(package.main).iter(W + "sectPr"), 1):
        for each in section.iterfind(f"{W}{kind}Reference"):
            if relation := package.relations[package.main].get(each.get(R + "id")):
                current[each.get(W + "type", "default")] = relation.target
                named.add(relation.target)
        pages = {"default": True, "even": has_even, "first": is_on(value(section, "titlePg"))}
        on_pages |= {(number, page): name for page, name in current.items() if pages.get(page)}
    return on_pages, named - set(on_pages.values())


def _other_parts(reader: Reader) -> Iterator[Part]:
    """All that no story uses, but for styles and settings, and what only they or a chart use."""
    package, used = reader.package, reader.used
    formatting = LEXICON.words("word.formatting_parts") | {"hyperlink"}
    owned = {"[Content_Types].xml", *used}
    others = {name: Relation("", name) for name in package.parts}
    for source, relations in package.relations.items():
        for relation in relations.values():
            others[relation.target] = relation
            is_looks = source not in ("", *used) and relation.kind == "image"
            if relation.kind in formatting or used.get(source) or is_looks:
                owned.add(relation.target)
    for name, relation in sorted(others.items()):
        if name not in owned and not name.endswith(".rels") and "glossary/" not in name:
            kept = related_part(package, relation)
            # Programs leave empty stores, and pictures that nothing shows any more.
            if relation.kind != "image" and (kept.text or relation.kind != "customXml"):
                yield kept

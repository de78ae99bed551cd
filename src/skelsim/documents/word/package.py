"""The package of a Word file: its parts, how they relate, and its tracked changes settled."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from skelsim.documents import limits
from skelsim.documents.limits import MAX_BYTES, MAX_MARKUP_CHARACTERS, refuse_over
from skelsim.errors import InputError

Element = Any
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"

_STRICT = re.compile(rb"""(?<=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_MAIN_TYPE = re.compile(rb"application/vnd\.[\w.-]*(?:macroEnabled\w*|template)\.main\+xml")
_DOCX = b"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
_ADDED = [W + tag for tag in ("ins", "moveTo", "cellIns")]
_REMOVED = [W + tag for tag in ("del", "moveFrom", "cellDel")]
_RESET = [f"{W}{tag}Change" for tag in "rPr pPr sectPr tblPr tblPrEx trPr tcPr tblGrid".split()]
_NOT_RESET = [W + tag for tag in ("rPr", "sectPr", "headerReference", "footerReference")]
_RANGES = [f"{W}move{way}Range{end}" for way in ("From", "To") for end in ("Start", "End")]


class Relation(NamedTuple):
    """`target` is a part's name, or else an address outside the file."""

    kind: str
    target: str


class Package:
    """A docx, docm or dotx file, Strict or not, with its tracked changes accepted or rejected.

    relations: what each part refers to, by id. The package's own are those of the part "".
    is_tracked: whether a part that was asked for had any.
    """

    def __init__(self, content: bytes, name: str, *, accept: bool = True) -> None:
        self.name, self.is_tracked, self._accept = name, False, accept
        self._paragraphs = self._characters = 0
        self._trees: dict[str, Element] = {}
        self._damaged = f"{name} is damaged or is not a Word file. Save it as docx or PDF."
        try:
            self._archive = zipfile.ZipFile(BytesIO(content))
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise InputError(self._damaged) from error
        entries = self._archive.infolist()
        refuse_over(MAX_BYTES, sum(each.file_size for each in entries), "bytes when unpacked", name)
        xml = sum(each.file_size for each in entries if each.filename.endswith((".xml", ".rels")))
        refuse_over(MAX_MARKUP_CHARACTERS, xml, "characters of XML", name)
        self.parts = {each.filename: each for each in entries if not each.is_dir()}
        self._spellings = {part.lower(): part for part in self.parts}
        self.relations = {part: dict(self._listed(part)) for part in ["", *self.parts]}
        self.main = next(iter(self.related("", "officeDocument")), "")
        if self.xml(self.main).tag != W + "document":
            raise InputError(self._damaged)

    def read(self, part: str) -> bytes:
        try:
            return self._archive.read(self.parts[part])
        except Exception as error:  # The errors of zipfile and its codecs have no common base.
            raise InputError(self._damaged) from error

    def xml(self, part: str) -> Element:
        """The part's root element. Changes to it are kept."""
        if part in self._trees:
            return self._trees[part]
        content = _transitional(self.read(part))
        refuse_over(MAX_MARKUP_CHARACTERS, len(content), "characters of XML", self.name)
        refuse_over(4 * limits.MAX_TAGS, content.count(b"<"), "tags", self.name)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = self._trees[part] = etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            raise InputError(self._damaged) from error
        if root.getroottree().docinfo.doctype:
            raise InputError(self._damaged)
        self.is_tracked |= _settle(root, self._accept)
        # Too much is refused before the slow work of reading it.
        self._paragraphs += sum(next(p.iter(W + "t"), None) is not None for p in root.iter(W + "p"))
        refuse_over(limits.MAX_BLOCKS, self._paragraphs, "paragraphs and cells", self.name)
        self._characters += sum(len(text.text or "") for text in root.iter(W + "t"))
        refuse_over(limits.MAX_CHARACTERS, self._characters, "characters of text", self.name)
        return root

    def related(self, part: str, kind: str) -> list[str]:
        """The parts of this kind that the part refers to."""
        targets = (each.target for each in self.relations[part].values() if each.kind == kind)
        return [target for target in targets if target in self.parts]

    def find(self, kind: str, path: str) -> list[Element]:
        """What lies at this path in the document's styles, numbering or settings."""
        parts = self.related(self.main, kind)
        return [each for part in parts for each in self.xml(part).iterfind(path)]

    def to_bytes(self) -> bytes:
        """As a plain docx file, with every tracked change settled."""
        for kind in ("header", "footer", "footnotes", "endnotes", "comments"):
            for part in self.related(self.main, kind):
                self.xml(part)
        with zipfile.ZipFile(saved := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for part in self.parts:
                content = self.read(part)
                if part in self._trees:
                    content = etree.tostring(self._trees[part], encoding="UTF-8", standalone=True)
                elif part.endswith((".xml", ".rels")):
                    content = _MAIN_TYPE.sub(_DOCX, _transitional(content))
                archive.writestr(part, content)
        return saved.getvalue()

    def _listed(self, part: str) -> Iterator[tuple[str, Relation]]:
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        for each in self.xml(listing) if listing in self.parts else ():
            target = each.get("Target", "")
            if each.get("TargetMode") != "External":
                path = posixpath.normpath(posixpath.join("/", folder, unquote(target)))
                target = self._spellings.get(path.lstrip("/").lower(), target)
            yield each.get("Id"), Relation(each.get("Type", "").rpartition("/")[2], target)


def local(name: str) -> str:
    """A tag's or an attribute's name without its namespace."""
    return name.rpartition("}")[2]


def value(element: Element, *path: str) -> str | None:
    """The `w:val` at the end of this path. "on" if it has none, and None if nothing is there."""
    found = None if element is None else element.find("/".join(W + step for step in path))
    return None if found is None else found.get(W + "val", "on")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def _transitional(xml: bytes) -> bytes:
    xml = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml)
    return xml.replace(b' w:conformance="strict"', b"")


def _settle(root: Element, accept: bool) -> bool:
    """Accept or reject every tracked change, and say whether there was any."""
    if next(root.iter(*_ADDED, *_REMOVED, *_RESET), None) is None:
        return False
    gone, kept = (_REMOVED, _ADDED) if accept else (_ADDED, _REMOVED)
    unmarked = []
    for change in list(root.iter(*gone)):
        parent = change.getparent()
        if parent.tag in (W + "trPr", W + "tcPr"):
            change, parent = parent.getparent(), parent.getparent().getparent()
        elif parent.tag == W + "rPr" and parent.getparent().tag == W + "pPr":
            unmarked.append(parent.getparent().getparent())
        if parent is not None:
            parent.remove(change)
    for change in [] if accept else list(root.iter(*_RESET)):
        settings = change.getparent()
        settings[:] = [*change.iterfind("*/*"), *settings.iterchildren(*_NOT_RESET)]
    etree.strip_elements(root, *_RESET, *_RANGES, W + "numberingChange")
    etree.strip_tags(root, *kept)
    for text in root.iter(W + "delText", W + "delInstrText"):
        text.tag = W + ("t" if text.tag == W + "delText" else "instrText")
    # A paragraph that has lost its mark runs on in the next one.
    for paragraph in reversed(unmarked):
        following = next(paragraph.itersiblings(W + "p", W + "tbl", W + "sdt"), None)
        content = [child for child in paragraph if child.tag != W + "pPr"]
        if following is not None and following.tag == W + "p":
            position = int(next(iter(following), paragraph).tag == W + "pPr")
            following[position:position] = content
            paragraph.getparent().remove(paragraph)
    for table in [each for each in root.iter(W + "tbl") if each.find(f".//{W}tr") is None]:
        table.getparent().remove(table)
    return True

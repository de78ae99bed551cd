"""What a Word file's styles and numbering make of a paragraph or a run."""

import re
from collections import defaultdict

from skelsim.documents.assembly import HIDDEN, LOWERED, RAISED, STRUCK
from skelsim.documents.notation import integer, is_faint, numeral
from skelsim.documents.structure import CASED
from skelsim.documents.word.package import Element, Package, W, is_on, local, value
from skelsim.text.lexicon import LEXICON

Settings = dict[str, str]
# The attribute that matters, of the settings that have no `w:val` or another besides.
_ATTRIBUTES = {"rFonts": ("ascii", "hAnsi"), "ind": ("left", "start"), "shd": ("fill",)}
_NO_COLOUR = ("", "auto", "none")


class Styles:
    """The styles of one file, and the count of each of its lists so far."""

    def __init__(self, package: Package) -> None:
        def by_id(kind: str, tag: str) -> dict[str | None, Element]:
            return {each.get(f"{W}{tag}Id"): each for each in package.find(kind, W + tag)}

        self._styles, self._lists = by_id("styles", "style"), by_id("numbering", "num")
        self._abstract = by_id("numbering", "abstractNum")
        self._resolved: dict[str | None, Settings] = {}
        self.defaults = settings_of(package.find("styles", f"{W}docDefaults/*/{W}rPr/*"))
        usual = package.find("styles", f"{W}style[@{W}type='paragraph']")
        self.usual = next((e.get(W + "styleId") for e in usual if is_on(e.get(W + "default"))), "")
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def named(self, key: str | None) -> Settings:
        """A style's settings, with those that it inherits."""
        if key not in self._resolved:
            self._resolved[key] = {}
            if (style := self._styles.get(key)) is not None:
                found = self.named(value(style, "basedOn")).copy()
                # These names are English in a file of any language.
                name = (value(style, "name") or "").lower()
                if heading := re.fullmatch(r"heading (\d)|title", name):
                    found["outlineLvl"] = str(int(heading[1] or 0) - 1)
                found |= settings_of(style.find(W + "pPr")) | settings_of(style.find(W + "rPr"))
                # A table's style may shade any of its cells.
                if style.find(f".//{W}tcPr/{W}shd") is not None:
                    found["shd"] = "unknown"
                self._resolved[key] = found
        return self._resolved[key]

    def count(self, settings: Settings) -> tuple[str, int, Settings] | None:
        """The number or bullet of the next paragraph, its depth, and its level's settings."""
        key, depth = settings.get("numId", ""), min(8, max(0, integer(settings.get("ilvl"))))
        if (numbered := self._lists.get(key)) is None:
            return None
        abstract: Element = self._abstract.get(value(numbered, "abstractNumId"), numbered)
        if linked := value(abstract, "numStyleLink"):
            owner = self._lists.get(self.named(linked).get("numId"))
            abstract = self._abstract.get(value(owner, "abstractNumId"), numbered)
        defined = [*abstract.iter(W + "lvl"), *numbered.iter(W + "lvl")]
        levels = {integer(each.get(W + "ilvl")): each for each in defined}
        if (level := levels.get(depth)) is None:
            return None
        counts = self._counts[abstract]
        restart = value(numbered.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        for above in range(depth):
            counts.setdefault(above, integer(value(levels.get(above), "start")))
        counts[depth] = counts[depth] + 1 if depth in counts else integer(value(level, "start"))
        if restart and (key, depth) not in self._started:
            counts[depth] = integer(restart)
        self._started.add((key, depth))
        for deeper in range(depth + 1, 9):
            if depth < integer(value(levels.get(deeper), "lvlRestart"), 9):
                counts.pop(deeper, None)

        def typed(slot: re.Match[str]) -> str:
            depth = int(slot[1]) - 1
            style = LEXICON.entry("word.numerals").get(value(levels.get(depth), "numFmt"), "")
            return numeral(counts.get(depth, 1), "" if is_on(value(level, "isLgl")) else style)

        own = settings_of(level.find(W + "pPr")) | settings_of(level.find(W + "rPr"))
        label = re.sub(r"%(\d)", typed, (value(level, "lvlText") or "")[:200])
        return label.strip(), depth, own | {"numFmt": value(level, "numFmt") or ""}


def settings_of(group: Element) -> Settings:
    """Those in an element such as `w:rPr`, by their names."""
    found: Settings = {}
    for each in () if group is None else group:
        name = local(each.tag)
        if name == "numPr":
            found |= settings_of(each)
        elif name == "shd" and each.get(W + "val") == "solid":
            found[name] = each.get(W + "color", "auto").replace("auto", "000000")
        elif name == "color" and each.get(W + "themeColor") in ("background1", "light1"):
            found[name] = each.get(W + "themeShade", "FF") * 3
        elif name not in _ATTRIBUTES:
            found[name] = each.get(W + "val", "on")
        elif given := next(filter(None, (each.get(W + key) for key in _ATTRIBUTES[name])), None):
            found[name] = given
    return found


def state_of(settings: Settings) -> str:
    """Of the words in a run. Those in the colour of their background, or tiny, are hidden."""
    fill = settings.get("shd", "")
    paper = "white" if fill in _NO_COLOUR else f"#{fill}"
    paper = paper if settings.get("highlight", "") in _NO_COLOUR else settings["highlight"]
    is_unseen = paper == "black" or is_faint(f"#{settings.get('color')}", paper)
    is_tiny = settings.get("sz") in ("0", "1", "2", "3", "4") or integer(settings.get("w"), 99) < 20
    if is_on(settings.get("vanish")) or is_unseen or is_tiny:
        return HIDDEN
    if is_on(settings.get("strike")) or is_on(settings.get("dstrike")):
        return STRUCK
    height = integer(settings["position"]) if "position" in settings else 0
    if settings.get("vertAlign") == "superscript" or height > 4:
        return RAISED
    return LOWERED if settings.get("vertAlign") == "subscript" or height < -4 else ""


def as_shown(text: str, settings: Settings) -> str:
    """In a symbol font's signs, or with mg as MG. A sign without a name keeps its code."""
    if is_on(settings.get("caps")) or is_on(settings.get("smallCaps")):
        text = CASED.sub(lambda unit: unit[0].upper(), text)
    font = settings.get("rFonts", "").title()
    signs = LEXICON.entry("word.fonts").get(font, "")
    if not signs and not font.startswith(("Wingdings", "Webdings")):
        return text

    def sign(letter: re.Match[str]) -> str:
        code = ord(letter[0]) & 0xFF
        tick = LEXICON.entry("word.ticks").get(font, {}).get(f"{code:x}")
        return signs[code - 32 : code - 31].strip("\ufffd") or tick or chr(0xF000 + code)

    return re.sub("[!-\xff\uf021-\uf0ff]", sign, text)

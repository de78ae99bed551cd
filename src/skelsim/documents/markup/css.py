"""What a page's styles do beyond formatting: hide, strike out, raise, add or displace words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import tinycss2
from turbohtml import Element, Node, SelectorSyntaxError

from skelsim.documents.assembly import HIDDEN, LOWERED, RAISED, STRUCK, part
from skelsim.documents.notation import is_faint
from skelsim.documents.structure import CASED
from skelsim.text.lexicon import LEXICON

_Declared = dict[str, str]
_SUSPECT = re.compile("|".join(LEXICON.words("css.suspect")))
_STATES = LEXICON.entry("css.states")
_CASE = re.compile("text-transform|font-variant")
_PSEUDO = re.compile(r"::[\w-]+|:(?:before|after|hover|focus[\w-]*|active|visited|target)\b")
# A sheet in another file may give such a class its effect.
_TELLING_CLASS = re.compile(r"\S{0,30}(?:hid|none|invisible|strike|struck|through|delet|-only)\S*")
# Each is sought in the whole page. With more, the sheets and all classes are compared as they are.
_MOST_RULES = 200


class Styles:
    """The styles of one page.

    unapplied: the rules that matter and could not be brought to their elements.
    named: the tags, classes and ids in the selectors of the rules that matter.
    """

    def __init__(self, tree: Node) -> None:
        self._is_linked = bool(tree.select_one("link[rel~=stylesheet]"))
        self._applied: dict[Element, _Declared] = defaultdict(dict)
        rules: list[tuple[str, _Declared]] = []
        for sheet in tree.select("style:not(template *)"):
            media = sheet.attr("media") or "all"
            rules += _rules(sheet.text, "" if media in ("all", "screen") else f"@media {media}")
        rules.sort(key=lambda rule: (rule[0].count("#"), rule[0].count(".") + rule[0].count("[")))
        self.named = {word for at, _ in rules for word in re.findall(r"[\w-]+", at)}
        left = rules[_MOST_RULES:]
        for selector, declared in rules[:_MOST_RULES]:
            try:
                for node in tree.select(_PSEUDO.sub("", selector) or "*"):
                    self._applied[node] |= declared
            except SelectorSyntaxError:
                left.append((selector, declared))
        self.unapplied = [part("a style", f"{at} {how}", at) for at, how in left if _effects(how)]

    def of(self, node: Element, given: dict[str, str]) -> tuple[str, list[str]]:
        """The state that the element's words are in, and its other styles that may matter."""
        properties = LEXICON.entry("css.of_pictures" if node.tag == "img" else "css.attributes")
        own = "".join(f"{properties[key]}:{given[key]};" for key in given if key in properties)
        declared = self._applied.get(node, {}) | _declared(own + given.get("style", ""))
        if any(map(_CASE.search, declared)) and not CASED.search(node.text):
            declared = {key: value for key, value in declared.items() if not _CASE.search(key)}
        if "hidden" in given:
            declared.setdefault("display", "none")
        effects = _effects(declared)
        state = max(effects.values(), key=["", LOWERED, RAISED, STRUCK, HIDDEN].index, default="")
        others = [f"{key}: {declared[key]}" for key, effect in effects.items() if not effect]
        if self.unapplied:
            others += given.get("class", "").split()
        elif self._is_linked:
            others += _TELLING_CLASS.findall(given.get("class", ""))
        return state or LEXICON.entry("css.tags").get(node.tag, ""), others


def _rules(sheet: str, condition: str) -> Iterator[tuple[str, _Declared]]:
    """Each selector with its declarations. Those that hold only at times name the condition."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "error":
            continue
        head = tinycss2.serialize(rule.prelude).strip()
        body = tinycss2.serialize(rule.content or [])
        if rule.type == "qualified-rule":
            declared = _declared(body)
            if when := condition + "".join(_PSEUDO.findall(head)):
                declared = {f"{when} {key}": declared[key] for key in _effects(declared)}
            if declared:
                yield head, declared
        elif rule.lower_at_keyword == "import":
            yield ":root", {f"{condition}@import": head}
        elif rule.lower_at_keyword not in ("page", "font-face", "keyframes", "list"):
            yield from _rules(body, f"{condition}@{rule.lower_at_keyword} {head}")


@lru_cache(1024)
def _declared(source: str) -> _Declared:
    """Without the declarations that are formatting whatever else is declared."""
    found = {}
    for each in tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True):
        if each.type == "declaration":
            found[each.lower_name] = tinycss2.serialize(each.value).strip()
            if each.important and each.lower_name in ("display", "visibility"):
                found[f"important {each.lower_name}"] = found[each.lower_name]
        elif each.type != "error":
            found[each.serialize()] = ""
    paper = found.get("background-color") or found.get("background") or "white"
    if not is_faint(found.setdefault("color", "black"), paper):
        del found["color"]
    kept = {key: value for key, value in found.items() if not _is_formatting(key, value)}
    # The size of a box that cuts off what doesn't fit decides which words are seen.
    if any(key.startswith("overflow") for key in kept):
        kept |= {key: value for key, value in found.items() if key.endswith(("width", "height"))}
    return kept


def _is_formatting(key: str, value: str) -> bool:
    if key in _STATES or _SUSPECT.match(f"{key}:{value}".lower().replace(" ", "")):
        return False
    words = re.sub(r"^-(?:webkit|moz|ms|o)-", "", key).split("-")
    is_listed = {words[0], "-".join(words[:2])} & LEXICON.words("css.formatting")
    is_usual = key == "direction" and value in ("ltr", "inherit")
    return bool(is_listed) or is_usual or key.startswith("--")


def _effects(declared: _Declared) -> dict[str, str]:
    """Each declaration that matters, with the state that it brings if that is known."""
    return {
        key: state
        for key, value in declared.items()
        for pattern, state in _STATES.get(key, {".*": ""}).items()
        if re.fullmatch(pattern, value, re.I | re.S)
    }

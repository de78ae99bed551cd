"""Which words of a prompt are compared by meaning, and which must be equal."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any

from skelsim.errors import InputError
from skelsim.text.sentences import LINE, sentence_spans
from skelsim.text.words import MAX_CHARACTERS, Span, is_blank

Prompt = str | Sequence[Any]

# A text longer than this, in characters, may be a question at one end of a template.
_SHORT = 200
_LONGEST_PART = 1000
_SENTENCES_AT_AN_END = 4


class Reading:
    """A prompt within its scope.

    scope: a hash of the scope.
    key: a hash of both.
    """

    def __init__(self, prompt: Prompt, scope: Any) -> None:
        self.scope = scope_hash(scope)
        self.stored = as_json(prompt, "the prompt")
        messages = _messages(prompt if isinstance(prompt, str) else json.loads(self.stored))
        self._text = _take_last_user_text(messages)
        self._others = _hash(self.scope.hex(), messages)
        self.key = _hash(self._others.hex(), self._text)

    def parts(self) -> Iterator[tuple[str, bytes]]:
        """Each stretch that may be reworded, and its context: a hash of the scope and all else.

        The narrowest at each end come first. A text that is too long to compare has none.
        """
        text = self._text
        for start, end in _spans(text) if len(text) <= MAX_CHARACTERS else ():
            if not is_blank(text[start:end]):
                yield text[start:end], _hash(self._others.hex(), text[:start], text[end:])


def _fields(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_none=True)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a {type(value).__name__}")


def as_json(value: Any, name: str, objects: Callable[[Any], Any] | None = _fields) -> str:
    """`value`, or an error that calls it `name`. A client's pydantic objects become dicts."""
    try:
        return json.dumps(value, default=objects)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be text or another JSON value: {error}.") from None


def scope_hash(scope: Any) -> bytes:
    # An object's JSON may mask the very key that tells two tenants apart.
    return _hash(json.loads(as_json(scope, "the scope", objects=None)))


def _hash(*values: Any) -> bytes:
    return sha256(json.dumps(values, sort_keys=True).encode()).digest()[:16]


def _messages(prompt: Any) -> list[dict[str, Any]]:
    if isinstance(prompt, str):
        return [{"role": "user", "content": prompt}]
    if not (isinstance(prompt, list) and all(isinstance(message, dict) for message in prompt)):
        raise InputError(
            'a prompt is a text, or a list of messages such as {"role": "user", "content": "Hi"}, '
            f"not {repr(prompt)[:40]}."
        )
    return prompt


def _take_last_user_text(messages: list[dict[str, Any]]) -> str:
    """Leaves an empty text in its place. Of a message with pictures, it is the last text."""
    # LangChain's messages have a type, and no role.
    users = [one for one in messages if one.get("role", one.get("type")) in ("user", "human")]
    holder, field = users[-1] if users else {}, "content"
    if isinstance(blocks := holder.get(field), list):
        texts = [block for block in blocks if isinstance(block, dict) and "text" in block]
        holder, field = texts[-1] if texts else {}, "text"
    if not isinstance(text := holder.get(field), str):
        return ""
    holder[field] = ""
    return text


def _spans(text: str) -> Iterator[Span]:
    """The last few sentences, the first few, and all of a text that is not too long for that.

    Only the ends are read, so a long template costs nothing.
    """
    length = len(text)
    if length > _SHORT:
        tail = _sentences(text, max(0, length - _LONGEST_PART), length)[1:]
        yield from ((start, length) for start, _ in tail[::-1][:_SENTENCES_AT_AN_END])
        head = _sentences(text, 0, _LONGEST_PART)[:-1]
        yield from ((0, end) for _, end in head[:_SENTENCES_AT_AN_END])
    if length <= _LONGEST_PART:
        yield 0, length


def _sentences(text: str, start: int, end: int) -> list[Span]:
    """Line by line, so that where a template ends does not depend on the question."""
    return [
        (line.start() + first, line.start() + last)
        for line in LINE.finditer(text, start, end)
        for first, last in sentence_spans(line[0])
    ]

"""What the readers share: a padded list of word keys, and the small words around values."""

import re

# A reader takes the words and a position. Empty keys pad the list, so that it may look a few words
# to either side: a negative position lands in the padding too.
Words = list[str]
PADDING = [""] * 8

has_digit = re.compile(r"\d").search


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = word_set("a an the this that which each every any another my your his her our their")
FUNCTION_WORDS = DETERMINERS | word_set(
    "about after and are around as at be been before below between but by for from if in into is "
    "not of on or over so than then to until was were when will with i we you he she they please"
)


def ends_phrase(key: str) -> bool:
    """Whether a noun phrase stops before this word: a mark, the text's end or a function word."""
    return not key.isalpha() or key in FUNCTION_WORDS


def skip(words: Words, i: int, *optional: str) -> int:
    """The position after whichever of the `optional` words stand at `i`, in that order."""
    for key in optional:
        i += words[i] == key
    return i

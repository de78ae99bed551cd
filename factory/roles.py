"""Logical roles and the paper's skeleton, derived from dependency trees.

Every clause counts. Only a phrase's head word (for a name, its last word) and that word's conjuncts
get the phrase's role.

- subject: who acts. In a passive, the "by" phrase. Also the head noun of a text with no verb.
- predicate: verbs, auxiliaries, the copula and predicate adjectives; no participle before a noun.
- object: direct, indirect and prepositional objects, predicate nouns, and a passive's subject.
- negation: the words of `NEGATIONS`, wherever they stand.
- qualifier: everything else.

The paper's skeleton is the subjects, predicates and objects.
"""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from factory.corpus import read_corpus
from factory.parses import Token, Tree, parse, read_treebank
from skelsim.results import ROLES
from skelsim.text.words import word_keys

NEGATIONS = frozenset(
    {"not", "never", "no", "non", "none", "nor", "neither", "nobody", "noone", "nothing"}
    | {"nowhere", "without"}
)
_QUALIFIER, _SUBJECT, _PREDICATE, _OBJECT, _NEGATION = map(
    ROLES.index, ("qualifier", "subject", "predicate", "object", "negation")
)
_VERBS = ("VB", "MD")
_NOMINALS = ("NN", "PRP", "WP", "WDT", "DT", "CD", "JJ", "ADD", "FW", "$")
# Links that make a verb form a mere modifier: "a *running* dog", "*including* tax".
_MODIFIERS = frozenset({"amod", "compound", "nmod", "case", "mark", "prep", "fixed", "flat"})
_COMPLEMENTS = frozenset({"xcomp", "attr", "acomp", "oprd"})

_PASSIVE = re.compile(r"\b(?:is|are|was|were|be|been|being|got) (?:\w+ )?\w+(?:ed|en|wn|de|t) by\b")
# How likely a sentence is to be drawn, by its source; these are phrases or near-copies.
_SOURCE_WEIGHTS = {"wordnet-definitions": 0.15, "wordnet-examples": 0.6, "cad-nli": 0.4}


def word_roles(tree: Tree) -> list[int]:
    """Each word's role, as an index into `ROLES`."""
    roles = _token_roles(tree)
    return [
        _NEGATION if key in NEGATIONS else _QUALIFIER if i is None else roles[i]
        for key, i in zip(word_keys(tree.text), tree.word_tokens, strict=True)
    ]


def word_skeleton(tree: Tree) -> list[bool]:
    """Whether each word is in the paper's skeleton, which leaves negation out."""
    return [role not in (_QUALIFIER, _NEGATION) for role in word_roles(tree)]


def ud_roles(path: Path) -> list[tuple[str, list[int]]]:
    """Each sentence of a gzipped CoNLL-U file, with a role for each of its words."""
    return [(tree.text, word_roles(tree)) for tree in read_treebank(path)]


def corpus_roles(
    data: Path, parser: Path, work: Path, count: int, seed: int
) -> list[tuple[str, list[int]]]:
    """`count` sentences of the corpus, with the roles that a spaCy model's parses give them."""
    texts = draw_sentences(read_corpus(data), count, seed)
    return [(tree.text, word_roles(tree)) for tree in parse(texts, parser, work)]


def draw_sentences(corpus: dict[str, list[str]], count: int, seed: int) -> list[str]:
    """A weighted sample that favours small sources, short texts and passives with an agent.

    With the same seed, a smaller sample is the start of a larger one.
    """
    draw = random.Random(seed).expovariate
    keyed = []
    for source, texts in corpus.items():
        weight = _SOURCE_WEIGHTS.get(source, 1.0) / len(texts) ** 0.6
        for text in texts:
            boost = 6 if " by " in text and _PASSIVE.search(text) else 1
            keyed.append((draw(weight * boost * min(1, (100 / len(text)) ** 2)), text))
    return [text for _, text in sorted(keyed)[:count]]


def _token_roles(tree: Tree) -> list[int]:
    tokens = tree.tokens
    below: list[list[Token]] = [[] for _ in tokens]
    for token in tokens:
        if token.head >= 0:
            below[token.head].append(token)
    roles = [_role(tree, i, below) for i in range(len(tokens))]
    if tree.universal:
        holder = list(range(len(tokens)))
        for i, token in enumerate(tokens):
            if _heads_in_spacy(token, tokens[token.head]):
                roles[i], roles[holder[token.head]] = roles[holder[token.head]], _QUALIFIER
                holder[token.head] = i
    return roles


def _heads_in_spacy(token: Token, head: Token) -> bool:
    """Whether spaCy reverses this UD link, as in "Jane *Smith*", "$*5*" and "*May* 3"."""
    if token.label == "flat":
        return token.tag != "CD"
    if token.label == "nummod":
        return head.tag == "$"
    return token.label == "nmod:unmarked" and (token.tag, head.tag) == ("NNP", "CD")


def _role(tree: Tree, i: int, below: list[list[Token]]) -> int:
    token = tree.tokens[i]
    verb, nominal = token.tag.startswith(_VERBS), token.tag.startswith(_NOMINALS)
    if not (verb or nominal) or token.tag == "PRP$":
        return _QUALIFIER
    # A conjunct stands where the first one does, unless it has a copula or preposition of its own.
    while tree.tokens[i].label == "conj" and not _labels(below[i]) & {"cop", "case"}:
        i = tree.tokens[i].head
    first = tree.tokens[i]
    if verb:
        return _QUALIFIER if first.label in _MODIFIERS else _PREDICATE
    complement = _PREDICATE if token.tag.startswith("JJ") else _OBJECT
    place = _ud_place(tree, i, below) if tree.universal else _spacy_place(tree, i, below)
    if place is not None:
        return place
    if first.label in _COMPLEMENTS or "cop" in _labels(below[i]):
        return complement
    if first.tag.startswith(_VERBS):
        return _QUALIFIER if first.label in _MODIFIERS else complement
    if first.label == "root" and token.tag not in ("ADD", "CD"):
        return _PREDICATE if complement == _PREDICATE else _SUBJECT
    return _QUALIFIER


def _ud_place(tree: Tree, i: int, below: list[list[Token]]) -> int | None:
    token = tree.tokens[i]
    if any(child.label == "case" and child.tag != "POS" for child in below[i]):
        agent = token.label == "obl:agent" or (
            token.label == "conj" and tree.tokens[token.head].label == "obl:agent"
        )
        return _SUBJECT if agent else _OBJECT
    if token.label in ("obj", "iobj", "obl", "nsubj:pass"):
        return _OBJECT
    if token.label.startswith("nsubj") or (token.label == "expl" and token.tag == "PRP"):
        return _SUBJECT
    return None


def _spacy_place(tree: Tree, i: int, below: list[list[Token]]) -> int | None:
    token = tree.tokens[i]
    head, siblings = tree.tokens[token.head], below[token.head]
    if token.label == "pobj":
        while head.label == "conj":
            head = tree.tokens[head.head]
        return _SUBJECT if head.label == "agent" else _OBJECT
    if token.label in ("dobj", "dative", "nsubjpass"):
        return _OBJECT
    if token.label == "nsubj":
        # spaCy makes "me" in "let me know" the subject of "know"; UD, the object of "let".
        tensed = any(t.tag in ("VBZ", "VBP", "VBD", "MD") for t in (head, *siblings))
        small_clause = head.label == "ccomp" and not tensed and "mark" not in _labels(siblings)
        return _OBJECT if small_clause else _SUBJECT
    if token.label == "attr" and "expl" in _labels(siblings):
        return _SUBJECT
    if token.label == "ccomp" and not token.tag.startswith(_VERBS):
        return _PREDICATE if token.tag.startswith("JJ") else _OBJECT
    return None


def _labels(tokens: list[Token]) -> set[str]:
    return {token.label for token in tokens}


def role_f1(chosen: Sequence[int], wanted: Sequence[int]) -> float:
    """Micro F1 of the skeleton's roles: a qualifier on both sides counts for nothing."""
    right = sum(ours == theirs > 0 for ours, theirs in zip(chosen, wanted, strict=True))
    return 2 * right / sum(role > 0 for role in (*chosen, *wanted))

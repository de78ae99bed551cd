"""Everything that the shipped models learn from, made or read on first use."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import permutations
from pathlib import Path

from skelsim.pipeline.corpus import read_corpus
from skelsim.pipeline.edits import (
    Edit,
    generate_edits,
    generate_long_edits,
    pick_long_sentences,
    pick_sentences,
    read_edits,
)
from skelsim.pipeline.natural import natural_pairs
from skelsim.pipeline.reference import fit_length_curve
from skelsim.pipeline.roles import corpus_roles, ud_roles
from skelsim.pipeline.shipped.families import Family, read_families
from skelsim.pipeline.shipped.mixture import Shares, long_examples, mixture
from skelsim.runtime.arrays import Keys
from skelsim.tables import read_labelled
from skelsim.text.tagger import tag
from skelsim.training.fit import Data
from skelsim.training.inputs.examples import Example, RoleExample, keys_of

_PARSED_SENTENCES = 90_000
_EDITED_SENTENCES = 60_000
_EDITS = 240_000
_LONG_SENTENCES = 16_000
_LONG_EDITS = 60_000
_SEED = 0


@dataclass(frozen=True)
class Sources:
    """data: the data folder. labels: the project's labels. work: where caches go.

    parser: a spaCy English model's folder. wordnet: the folder of WordNet 3.0's data files.
    """

    data: Path
    labels: Path
    work: Path
    parser: Path
    wordnet: Path

    def for_roles(self) -> Data:
        """Role sentences alone."""
        return Data(roles=self._roles, dev_roles=self._treebank("dev"))

    def for_pairs(self, shares: Shares) -> Data:
        """The pairs and the role sentences, with `shares` of the large sources."""
        rated = read_labelled(self.data / "stsb" / "sts-train.csv")
        natural = natural_pairs(self.data, self.labels)
        pairs = mixture(rated, natural, self._edits(), self._families, shares, _SEED)
        roles = self._roles[:: round(2 / shares.edits) - 1]
        rates = self._skeleton_rates

        @cache
        def prior(keys: Keys) -> list[float]:
            return [rates.get(name, 0.0) for name in tag(keys)]

        return Data(
            pairs, [*self._rated_dev(), *self.verdicts], roles, self._treebank("dev"), prior
        )

    def with_long_edits(self, data: Data, shares: Shares) -> Data:
        """`data`, and the edits of long sentences."""
        path = self.work / "long.jsonl.gz"
        if not path.exists():
            sentences = pick_long_sentences(read_corpus(self.data), _LONG_SENTENCES, _SEED)
            generate_long_edits(sentences, self.parser, self.wordnet, self.work, _LONG_EDITS, _SEED)
        return replace(data, pairs=[*data.pairs, *long_examples(read_edits(path), shares.long)])

    @cached_property
    def verdicts(self) -> list[Example]:
        """The validation set for the verdict."""
        pairs = read_labelled(self.labels / "validation.tsv", label="verdict")
        rows = zip(pairs.texts_a, pairs.texts_b, pairs.labels, strict=True)
        return [Example(keys_of(a), keys_of(b), same=same) for a, b, same in rows]

    def length_curve(self) -> dict[str, object]:
        """Eq. 3's settings, refitted to the role sentences."""
        lengths = [len(example.keys) for example in self._roles]
        counts = [sum(role > 0 for role in example.roles) for example in self._roles]
        fitted = fit_length_curve(lengths, counts)
        return dict(zip(("alpha", "beta", "low", "high"), fitted, strict=True))

    @cached_property
    def _roles(self) -> list[RoleExample]:
        """The treebank first, and once more at the end: people made its trees."""
        parsed = corpus_roles(self.data, self.parser, self.work, _PARSED_SENTENCES, _SEED)
        treebank = self._treebank("train")
        return [*treebank, *_role_examples(parsed), *treebank]

    @cached_property
    def _skeleton_rates(self) -> dict[str, float]:
        """λ for roles: the share of each tag's words that are in a skeleton."""
        seen, chosen = Counter[str](), Counter[str]()
        for keys, roles in self._treebank("train")[::4]:
            for name, role in zip(tag(keys), roles, strict=True):
                seen[name] += 1
                chosen[name] += role > 0
        return {name: chosen[name] / count for name, count in seen.items()}

    @cached_property
    def _families(self) -> list[Family]:
        return read_families(self.labels / "families.txt")

    def _treebank(self, split: str) -> list[RoleExample]:
        return _read_treebank(self.data / "ud-ewt" / f"en_ewt-ud-{split}.conllu.gz")

    def _rated_dev(self) -> list[Example]:
        pairs = read_labelled(self.data / "stsb" / "sts-dev.csv")
        rows = zip(pairs.texts_a, pairs.texts_b, pairs.labels, strict=True)
        return [Example(keys_of(a), keys_of(b), score / 5) for a, b, score in rows]

    def _edits(self) -> list[Edit]:
        path = self.work / "edits.jsonl.gz"
        if not path.exists():
            natural = natural_pairs(self.data, self.labels)
            same = [
                (p.text_a, p.text_b)
                for p in natural
                if p.source == "teacher" and (p.score or 0) >= 4.6
            ]
            groups = [*same, *(family.texts for family in self._families)]
            paraphrases = [pair for group in groups for pair in permutations(group, 2)]
            sentences = pick_sentences(read_corpus(self.data), _EDITED_SENTENCES, _SEED)
            generate_edits(
                sentences, paraphrases, self.parser, self.wordnet, self.work, _EDITS, _SEED
            )
        return read_edits(path)


@cache
def _read_treebank(path: Path) -> list[RoleExample]:
    return _role_examples(ud_roles(path))


def _role_examples(sentences: Sequence[tuple[str, list[int]]]) -> list[RoleExample]:
    return [RoleExample(keys_of(text), roles) for text, roles in sentences if roles]

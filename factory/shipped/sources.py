"""Everything that the shipped models learn from, made or read on first use."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, permutations
from pathlib import Path

from factory.close.labelled import ClosePair, doubtful_pairs, given_close_pairs, written_pairs
from factory.close.targets import close_example
from factory.corpus import read_corpus, read_technical
from factory.edits import (
    Edit,
    generate_decoys,
    generate_edits,
    generate_fault_edits,
    generate_long_edits,
    pick_long_sentences,
    pick_longest_sentences,
    pick_sentences,
    read_edits,
)
from factory.judge.lessons import lessons
from factory.natural import NaturalPair, natural_pairs
from factory.reference import fit_length_curve
from factory.roles import corpus_roles, ud_roles
from factory.shipped.examples import Data, MarkedExample, RoleExample
from factory.shipped.families import Family, read_families
from factory.shipped.held_out import held_out_keys, sentence_key
from factory.shipped.mixture import edit_example, family_examples, mixture
from factory.shipped.natural_targets import given_the_doubt, natural_example, rated_example
from skelsim.runtime.arrays import Keys
from skelsim.tables import read_labelled
from skelsim.text.analysis import Text
from skelsim.text.case import folded
from skelsim.text.tagger import tag

_PARSED_SENTENCES = 50_000
_EDITED_SENTENCES = 60_000
_EDITS = 240_000
_LONG_SENTENCES = 16_000
_LONG_EDITS = 60_000
_LONGEST_SENTENCES = 11_000
_FAULT_EDITS = 110_000
# How often an epoch serves a pair of each source. `natural_targets` has those of the others.
_RATED_REPEAT, _EDIT_REPEAT, _LONG_REPEAT, _FAULT_REPEAT = 1.3, 0.13, 0.42, 0.42
_DECOYS, _DECOY_REPEAT = 16_000, 0.4
_CLOSE_REPEATS = {"close": 1.0, "written": 0.8, "doubtful": 0.6, "terms": 0.6}
_TAUGHT_REPEAT, _REVISION_REPEAT = 0.45, 3.0
# Close pairs crowd out word order, entailment and heavy rewording, so those weigh more at the end.
_LAST_WEIGHTS = {
    "long": 0.8, "more long": 1.7, "edits": 1.2, "families": 2.0, "people": 1.45, "taught": 0.45,
    "errors": 1.3, "faults": 0.9, "close": 0.8, "written": 0.8, "doubtful": 0.7, "terms": 0.9,
}  # fmt: skip
_KEPT_BACK = 1200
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
        roles = [example for example in self._roles if not self._is_held_out(example.keys)]
        return Data(roles=roles, dev_roles=self._treebank("dev"))

    def for_pairs(self, taught: Sequence[ClosePair] = (), errors: Sequence[ClosePair] = ()) -> Data:
        """The pairs and the role sentences, without any that holds an evaluation sentence.

        taught: the adapted judge's labels. With them come `later_pairs`, whose labels win.
        errors: its labels for the last stages, which also have more long edits, and other weights.
        """
        later = self.later_pairs if taught else {}
        settled = {frozenset(p[:2]) for own in (self.close_pairs | later).values() for p in own}
        unsettled = [pair for pair in taught if frozenset(pair[:2]) not in settled]
        sources = self._fixed_examples | self._natural_examples(unsettled) | _close_examples(later)
        if errors:
            sources["errors"] = [close_example(pair, _TAUGHT_REPEAT) for pair in errors]
            more = self._long_edits(self.work / "later", _SEED + 1)
            sources["more long"] = [edit_example(edit, _LONG_REPEAT) for edit in more]
            sources["reworded"] = list(map(given_the_doubt, sources["reworded"]))
            for name, factor in _LAST_WEIGHTS.items():
                sources[name] = [replace(e, repeat=factor * e.repeat) for e in sources[name]]
        pairs = self._unseen(chain(*sources.values()))
        roles = self.for_roles().roles
        rates = self._skeleton_rates

        @cache
        def prior(forms: Keys) -> list[float]:
            return [rates.get(name, 0.0) for name in tag(folded(forms))]

        dev = [*self.rated_dev(), *self.verdicts, *self.close_dev("close")]
        return Data(mixture(pairs, _SEED), dev, roles, self._treebank("dev"), prior)

    def with_revisions(self, data: Data) -> Data:
        """`data`, and the pairs of `labels/revisions.txt`."""
        pairs = written_pairs(self.labels / "revisions.txt")
        more = self._unseen(close_example(p, _REVISION_REPEAT) for p in pairs if not p.kept_back)
        return replace(data, pairs=[*data.pairs, *more])

    def close_dev(self, source: str) -> list[MarkedExample]:
        """The close pairs of one source that training leaves out."""
        pairs = self.close_pairs.get(source) or self.later_pairs[source]
        return [close_example(pair, 1) for pair in pairs if pair.kept_back]

    @cached_property
    def natural(self) -> list[NaturalPair]:
        """The natural pairs, with the labels that the labels folder has for them."""
        return natural_pairs(self.data, self.labels)

    def for_judge(self, second_pass: bool) -> list[ClosePair]:
        """The adapter's pairs."""
        sets = self.close_pairs | (self.later_pairs if second_pass else {})
        sets = {name: [p for p in pairs if not p.kept_back] for name, pairs in sets.items()}
        edits = [*self._long_edits(self.work, _SEED), *self._fault_edits[_KEPT_BACK:]]
        pairs = lessons(self.data, sets, edits, second_pass)
        return [pair for pair in pairs if self.is_unseen(pair.a) and self.is_unseen(pair.b)]

    @cached_property
    def close_pairs(self) -> dict[str, list[ClosePair]]:
        """Those that have a label from the start, by source."""
        written = written_pairs(self.labels / "written.txt")
        return {"close": list(given_close_pairs(self.data)), "written": list(written)}

    @cached_property
    def later_pairs(self) -> dict[str, list[ClosePair]]:
        """Those on what the judge is weak at after its first pass, by source."""
        doubtful = doubtful_pairs(self.data, self.labels)
        terms = written_pairs(self.labels / "terms.txt")
        return {"doubtful": list(doubtful), "terms": list(terms)}

    def is_unseen(self, text: str) -> bool:
        """Whether no model is judged on this text."""
        return not self._is_held_out(Text(text).keys)

    def _unseen(self, examples: Iterable[MarkedExample]) -> list[MarkedExample]:
        return [e for e in examples if not (self._is_held_out(e.a) or self._is_held_out(e.b))]

    @cached_property
    def _is_held_out(self) -> Callable[[Keys], bool]:
        held_out = held_out_keys(self.labels, self.data)
        return cache(lambda words: sentence_key(words) in held_out)

    def _natural_examples(self, taught: Sequence[ClosePair]) -> dict[str, list[MarkedExample]]:
        """The adapted judge's label takes the place of an earlier teacher's, but for the score."""
        judged = {frozenset((pair.a, pair.b)): pair for pair in taught}
        people: list[MarkedExample] = []
        reworded: list[MarkedExample] = []
        for pair in self.natural:
            if better := judged.pop(frozenset((pair.text_a, pair.text_b)), None):
                reworded.append(close_example(better, _TAUGHT_REPEAT, pair.score))
            elif example := natural_example(pair):
                (people if pair.label else reworded).append(example)
        rest = [close_example(pair, _TAUGHT_REPEAT) for pair in judged.values()]
        return {"people": people, "reworded": reworded, "taught": rest}

    @cached_property
    def _fixed_examples(self) -> dict[str, list[MarkedExample]]:
        rated = read_labelled(self.data / "stsb" / "sts-train.csv")
        rows = zip(rated.texts_a, rated.texts_b, rated.labels, strict=True)
        return {
            "rated": [rated_example(a, b, score, _RATED_REPEAT) for a, b, score in rows],
            "edits": [edit_example(edit, _EDIT_REPEAT) for edit in self._edits()],
            "long": [edit_example(e, _LONG_REPEAT) for e in self._long_edits(self.work, _SEED)],
            "faults": [edit_example(e, _FAULT_REPEAT) for e in self._fault_edits[_KEPT_BACK:]],
            "decoys": [edit_example(edit, _DECOY_REPEAT) for edit in self._decoys()],
            "families": [e for family in self._families for e in family_examples(family)],
        } | _close_examples(self.close_pairs)

    @cached_property
    def verdicts(self) -> list[MarkedExample]:
        """The validation set for the verdict."""
        pairs = read_labelled(self.labels / "validation.tsv", label="verdict")
        rows = zip(pairs.texts_a, pairs.texts_b, pairs.labels, strict=True)
        return [MarkedExample(Text(a).forms, Text(b).forms, same=same) for a, b, same in rows]

    def unseen_edits(self) -> list[MarkedExample]:
        """Rule-made pairs that training leaves out."""
        return [edit_example(edit, 1) for edit in self._fault_edits[:_KEPT_BACK]]

    def length_curve(self) -> dict[str, object]:
        """Eq. 3's settings, refitted to the role sentences."""
        lengths = [len(example.keys) for example in self._roles]
        counts = [sum(role > 0 for role in example.roles) for example in self._roles]
        fitted = fit_length_curve(lengths, counts)
        return dict(zip(("alpha", "beta", "low", "high"), fitted, strict=True))

    @cached_property
    def _roles(self) -> list[RoleExample]:
        """The treebank, and parsed sentences of the kinds that users compare."""
        parsed = corpus_roles(self.data, self.parser, self.work, _PARSED_SENTENCES, _SEED)
        treebank = self._treebank("train")
        return [*treebank, *_role_examples(parsed)]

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

    def rated_dev(self) -> list[MarkedExample]:
        """STS-B dev."""
        pairs = read_labelled(self.data / "stsb" / "sts-dev.csv")
        rows = zip(pairs.texts_a, pairs.texts_b, pairs.labels, strict=True)
        return [MarkedExample(Text(a).forms, Text(b).forms, score / 5) for a, b, score in rows]

    def _edits(self) -> list[Edit]:
        path = self.work / "edits.jsonl.gz"
        if not path.exists():
            same = [
                (p.text_a, p.text_b)
                for p in self.natural
                if p.source == "teacher" and (p.score or 0) >= 4.6
            ]
            groups = [*same, *(family.texts for family in self._families)]
            paraphrases = [pair for group in groups for pair in permutations(group, 2)]
            sentences = pick_sentences(read_corpus(self.data), _EDITED_SENTENCES, _SEED)
            generate_edits(
                sentences, paraphrases, self.parser, self.wordnet, self.work, _EDITS, _SEED
            )
        return read_edits(path)

    def _long_edits(self, folder: Path, seed: int) -> list[Edit]:
        path = folder / "long.jsonl.gz"
        if not path.exists():
            sentences = pick_long_sentences(read_corpus(self.data), _LONG_SENTENCES, seed)
            generate_long_edits(sentences, self.parser, self.wordnet, folder, _LONG_EDITS, seed)
        return read_edits(path)

    @cached_property
    def _fault_edits(self) -> list[Edit]:
        path = self.work / "faults.jsonl.gz"
        if not path.exists():
            folders = self.parser, self.wordnet, self.work
            generate_fault_edits(*self._host_texts(), *folders, _FAULT_EDITS, _SEED)
        return read_edits(path)

    def _decoys(self) -> list[Edit]:
        path = self.work / "decoys.jsonl.gz"
        if not path.exists():
            generate_decoys(*self._host_texts(), self.parser, self.work, _DECOYS, _SEED)
        return read_edits(path)

    def _host_texts(self) -> tuple[list[str], list[str], list[str]]:
        """Short sentences, long sentences and technical titles."""
        corpus = read_corpus(self.data)
        short = pick_sentences(corpus, _EDITED_SENTENCES, _SEED)
        long = pick_longest_sentences(corpus, _LONGEST_SENTENCES, _SEED)
        return short, long, [t for titles in read_technical(self.data).values() for t in titles]


def _close_examples(sets: dict[str, list[ClosePair]]) -> dict[str, list[MarkedExample]]:
    return {
        source: [close_example(p, _CLOSE_REPEATS[source]) for p in pairs if not p.kept_back]
        for source, pairs in sets.items()
    }


@cache
def _read_treebank(path: Path) -> list[RoleExample]:
    return _role_examples(ud_roles(path))


def _role_examples(sentences: Sequence[tuple[str, list[int]]]) -> list[RoleExample]:
    return [RoleExample(Text(text).keys, roles) for text, roles in sentences if roles]

"""Claims with their sources and labels: from the data folder, from `labels/`, and made by rule."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from skelsim.text.sentences import sentence_spans

LABELS = Path(__file__).parents[2] / "labels"
_NUMBER = re.compile(r"(?<=[^\W\d][ ,] |[a-z] [$£€]|[a-z]{2} )\d+(?![\w\]]| words)")
_CITING = re.compile(r"(?:passages?|source|step|and) $", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z,] )(?!Passage)[A-Z][a-z]{2,}\b")
_WHOLE_NAME = r"((?:[A-Z][a-z]{2,} )?[A-Z][a-z]{2,})"
_TWO_NAMES = re.compile(rf"(?:^|(?<=[a-z,] )){_WHOLE_NAME}( [a-z]+ed (?:by )?){_WHOLE_NAME}\b")
_AUXILIARY = re.compile(
    r"(?<![Hh]ere) (?:is|are|was|were|can|will|should|has been|did|does)( not)? "
)
_NAMES = """Anderson Patel Okafor Lindqvist Smith Johnson Garcia Chen Michael Sarah London Denver
    Canada Brazil Kenya Texas Norway Boston Microsoft Toyota Oxford Halvorsen Victoria""".split()
_AMENITIES = re.split(
    r",\s+",
    """air conditioning, wheelchair access, bike racks, catering, room service, gift cards,
    high chairs, private dining, lockers, a sauna, table service, student discounts, karaoke""",
)
_HAVING = ("It offers {}", "The business also provides {}", "Guests can enjoy {}", "They have {}")
_LACKING = (
    ", but does not offer {}.",
    ", although there is no {}.",
    " but no {}.",
    ". It does not have {}.",
)
_THINGS = (
    "Arden, Brightwell, Corvo, Dunmore, Elko, Fenwick",
    "The hotel, The hostel, The campsite, The inn, The theatre, The gallery, The school",
    "The Lite package, The Plus package, The Family package, The Premium package",
    "The north branch, The harbour branch, The airport branch, The online branch",
)
_FACTS = (
    "was founded in 1962, was founded in 1988, was rebuilt in 2005, was sold in 2011",
    "is run from Glasgow, is run from Turin, moved to Porto, started in Dallas",
    "offers free parking, offers airport transfers, offers evening classes, offers weekly cleaning",
    "employs 40 people, employs twelve people, employs three guides",
    "costs $15 a month, costs $32 a month, costs $90 a year",
    "won a design award, lost its licence, hired a new director, raised its prices",
    "accepts cheques, accepts cards, accepts vouchers",
)
_TRAITS = re.split(
    r",\s+",
    """is safe, is cheap, is closed, is popular, is included, is optional, is new, is insured,
    has lifts, takes a week, costs $8, needs a permit, sells maps, is refundable""",
)
_FILLERS = (
    *(
        "Questions can be sent by email.",
        "The figures are from last spring.",
        "Prices include tax.",
    ),
    *("Most visitors come by train.", "The office shuts at five.", "Winters are mild there."),
)
_DEEDS = (
    *("close closed in March", "expand expanded next door", "launch launched an app"),
    *("hire hired 20 people", "reopen reopened in June", "move moved to Leeds"),
)
_KINDS = "Company region Group family Club district language Party series Province".split()

Span = tuple[int, int]


class Case(NamedTuple):
    """errors: where the claim is unsupported, if that is known."""

    source: str
    claim: str
    supported: bool
    question: str = ""
    errors: tuple[Span, ...] = ()

    @property
    def held_out(self) -> bool:
        """Whether it is in the half on which nothing is chosen. One source is in one half."""
        return zlib.crc32(self.source.encode()) % 2 == 1


def rows(path: Path) -> list[dict[str, str]]:
    header, *lines = gzip.decompress(path.read_bytes()).decode().removesuffix("\n").split("\n")
    cells = (line.split("\t") for line in lines)
    return [dict(zip(header.split("\t"), row, strict=True)) for row in cells]


def read_cases(path: Path, task: str = "") -> list[Case]:
    """A file of `grounding/`, or one of its kind in `human/`."""
    cases = []
    for row in rows(path):
        source, claim = (row[name].replace("\\n", "\n") for name in ("source", "claim"))
        errors = tuple((int(a), int(b)) for a, b in re.findall(r"(\d+)-(\d+)", row["spans"]))
        if task in ("", row["task"]):
            cases.append(Case(source, claim, row["label"] == "1", row["question"], errors))
    return cases


def judging_sets(data: Path) -> dict[str, list[Case]]:
    """What people judged, on which `check` is measured. Never fitted on."""
    human = data / "human"
    sets = {task: read_cases(human / "rag.tsv.gz", task) for task in ("qa", "summary", "data2txt")}
    return sets | {name: read_cases(human / f"{name}.tsv.gz") for name in ("cited", "altered")}


def graded_answers(data: Path) -> list[Case]:
    found = rows(data / "human" / "answers.tsv.gz")
    return [Case(row["text_b"], row["text_a"], row["label"] == "1") for row in found]


def written(name: str) -> list[Case]:
    """A file in which each line that opens with + or - belongs to the last that opens with =."""
    cases, above = [], ""
    for line in (LABELS / name).read_text("utf-8").splitlines():
        mark, text = line[0], line[2:].replace("\\n", "\n")
        if mark == "=":
            above = text
        else:
            cases.append(Case(above, text, mark == "+"))
    return cases


def composed(cases: list[Case], random: Random) -> Iterator[Case]:
    """Longer answers: several of a source's true claims, in half of them with a false one."""
    for case in cases:
        true = [own.claim for own in cases if own.source == case.source and own.supported]
        others = [claim for claim in true if claim != case.claim and "\n" not in claim]
        before = " ".join(random.sample(others, random.randint(1, min(len(others), 8))))
        errors = () if case.supported else ((len(before) + 1, len(before) + 1 + len(case.claim)),)
        if "\n" not in case.claim:
            # A question that has a claim's words does not make it true.
            question = random.choice(["", f"What about this: {case.claim}"])
            yield Case(case.source, f"{before} {case.claim}", case.supported, question, errors)


def other_number(claim: str, random: Random) -> tuple[Span, str] | None:
    found = [at for at in _NUMBER.finditer(claim) if not _CITING.search(claim[: at.start()][-12:])]
    if not found:
        return None
    number = random.choice(found)
    value = int(number[0])
    return number.span(), str(
        random.choice([value + 1, value + random.randint(2, 9), 2 * value + 3])
    )


def other_name(claim: str, random: Random) -> tuple[Span, str] | None:
    found, names = list(_NAME.finditer(claim)), [name for name in _NAMES if name not in claim]
    return (random.choice(found).span(), random.choice(names)) if found else None


def other_polarity(claim: str, random: Random) -> tuple[Span, str] | None:
    if not (found := list(_AUXILIARY.finditer(claim))):
        return None
    verb = random.choice(found)
    return verb.span(), verb[0].replace(" not", "") if verb[1] else verb[0] + "not "


Edit = Callable[[str, Random], tuple[Span, str] | None]
EDITS: dict[str, Edit] = {"number": other_number, "name": other_name, "not": other_polarity}


def edited(cases: list[Case], edit: Edit, random: Random) -> Iterator[Case]:
    """Each supported claim that the edit can make false."""
    for case in cases:
        if case.supported and (change := edit(case.claim, random)):
            (start, end), new = change
            claim = case.claim[:start] + new + case.claim[end:]
            yield Case(case.source, claim, False, case.question, ((start, start + len(new)),))


def padded(cases: list[Case], random: Random) -> Iterator[Case]:
    """Supported claims, each followed by a sentence that is about another source."""
    for case in cases:
        other = random.choice(cases)
        if case.supported and other.source != case.source:
            added = other.claim[slice(*random.choice(sentence_spans(other.claim)))]
            if added.endswith(".") and len(added) > 30:
                claim = f"{case.claim}\n\n{added}"
                yield Case(
                    case.source, claim, False, case.question, ((len(case.claim), len(claim)),)
                )


def records(data: Path, random: Random, count: int) -> Iterator[Case]:
    """People's descriptions of restaurants, against their facts as JSON or as a table's row.

    In half of them, one fact is that of another restaurant.
    """
    described = rows(data / "rewordings" / "restaurants.tsv.gz")
    facts = [dict(re.findall(r"(\w[\w ]*)\[(.*?)\]", row["group"])) for row in described]
    for at in random.sample(range(len(described)), count):
        record, other = dict(facts[at]), random.choice(facts)
        changed = [
            key for key in ("food", "near", "area", "eatType", "familyFriendly") if key in record
        ]
        changed = [key for key in changed if other.get(key, record[key]) != record[key]]
        supported = not changed or random.random() < 0.3
        if not supported:
            wrong = random.choice(changed)
            record[wrong] = other[wrong]
        columns = sorted(record, key=lambda key: key != "name")
        table = "\n".join(" | ".join(row) for row in (columns, map(record.__getitem__, columns)))
        yield Case(random.choice([json.dumps(record), table]), described[at]["text"], supported)


def with_amenities(cases: list[Case], random: Random) -> Iterator[Case]:
    """True descriptions of records that gain some yes-or-no fields, with a sentence on those.

    In half of them, one field says the opposite, or is unknown.
    """
    for case in cases:
        if case.supported and case.source.startswith("{"):
            names = random.sample(_AMENITIES, 6)
            fields: dict[str, object] = {name: at < 3 for at, name in enumerate(names)}
            has, lacks = names[: random.randint(1, 3)], names[3 : random.randint(3, 5)]
            if not (supported := random.random() < 0.5):
                wrong = random.choice(has + lacks)
                fields[wrong] = random.choice([None, not fields[wrong]])
            keyed = {name.title().replace(" ", ""): value for name, value in fields.items()}
            source = json.dumps(json.loads(case.source) | {"extras": keyed})
            said = random.choice(_HAVING).format(
                ", ".join(has[:-1]) + " and " * (len(has) > 1) + has[-1]
            )
            said += random.choice(_LACKING).format(" or ".join(lacks)) if lacks else "."
            claim = f"{case.claim} {said}"
            yield Case(
                source, claim, supported, "", ((len(case.claim) + 1, len(claim)),) * (not supported)
            )


def close_pairs(data: Path, random: Random, count: int) -> Iterator[Case]:
    """Sentences with one word replaced or added, against the original among some others."""
    found = rows(data / "close" / "edits.tsv.gz")
    for row in random.sample([row for row in found if row["text_a"].endswith(".")], count):
        sentences = [
            row["text_a"],
            *(own["text_a"] for own in random.sample(found, random.randint(0, 9))),
        ]
        random.shuffle(sentences)
        yield Case("\n\n".join(sentences), row["text_b"], row["relation"] in ("same", "entails"))


def inferences(data: Path, random: Random, count: int) -> Iterator[Case]:
    """MultiNLI's short hypotheses, in which one word is much of what is claimed."""
    found = [row for row in rows(data / "nli" / "mnli.tsv.gz") if 2 < row["text_b"].count(" ") < 7]
    for row in random.sample(found, count):
        yield Case(row["text_a"], row["text_b"], row["label"] == "entailment")


def inventions(random: Random, count: int) -> Iterator[Case]:
    """A few words about a thing of which the source says something else."""
    for _ in range(count):
        thing = random.choice(random.choice(_THINGS).split(", ")).split()[-1].title()
        said, other = random.sample([*_TRAITS, *random.choice(_FACTS).split(", ")[:1]], 2)
        source = " ".join([f"{thing} {said}.", *random.sample(_FILLERS, random.randint(0, 4))])
        yield Case(source, f"{thing} {other}.", False)


def swapped_names(cases: list[Case]) -> Iterator[Case]:
    """Each sentence "A ... B" of two names and a few words between, against "B ... A"."""
    for sentence in sorted({own for case in cases for own in case.source.split(". ")}):
        if len(sentence) < 200 and (found := _TWO_NAMES.search(sentence)):
            start, end = found.span()
            swapped = f"{sentence[:start]}{found[3]}{found[2]}{found[1]}{sentence[end:]}."
            yield Case(f"{sentence}.", swapped, False)


def short_answers(data: Path, random: Random, count: int) -> Iterator[Case]:
    """Sentences that give a reference, and the same against other references with a shared word."""
    found = rows(data / "rewordings" / "answers.tsv.gz")
    found = [row for row in found if row["text_answer"].istitle() and "," not in row["text_answer"]]
    for row in random.sample(found, count):
        sentence, reference = row["text_sentence"], row["text_answer"]
        # People's references are often fuller, or spelled otherwise, than the answers to them.
        at, vowel = random.randrange(1, len(reference) + 1), random.choice("aeiouyh")
        fuller = random.choice(
            [f"{reference} {random.choice(_KINDS)}", f"{random.choice(_NAMES)} {reference}"]
        )
        yield Case(
            sentence,
            random.choice([reference, fuller, reference[:at] + vowel + reference[at + 1 :]]),
            True,
        )
        others = [own["text_answer"] for own in found if own["text_answer"] not in sentence]
        near = [other for other in others if {*other.split()} & {*reference.split()} - {"The"}]
        near = [other for other in near if reference not in other]
        yield Case(
            sentence, random.choice(near if near and random.random() < 0.5 else others), False
        )


def parallel_facts(random: Random, count: int) -> Iterator[Case]:
    """Two things with facts of one kind, and a claim that gives the first its own, or the other's.

    They come as prose, as lists under lead-ins, with a pronoun, and far apart.
    """
    for _ in range(count):
        own, other = random.sample(random.choice(_THINGS).split(", "), 2)
        facts = [random.sample(kind.split(", "), 2) for kind in random.sample(_FACTS, 3)]
        supported = random.random() < 0.5
        first, said = facts[0][0], facts[1][not supported]
        fillers = random.sample(_FILLERS, random.randint(0, 4))
        if random.random() < 0.3:
            lists = [
                f"{thing}:" + "".join(f"\n- {kind[at].capitalize()}" for kind in facts)
                for at, thing in enumerate((own, other))
            ]
            random.shuffle(lists)
            claim = random.choice([f"{own}:\n- {said.capitalize()}", f"{own} {said}."])
            yield Case("\n\n".join(lists), claim, supported)
        else:
            stated = [
                f"{own} {first}.",
                f"{other} {facts[1][1]}.",
                f"{other} {facts[2][1]}.",
                *fillers,
            ]
            stated += [f"{own} {facts[1][0]}."] * (supported or random.random() < 0.4)
            random.shuffle(stated)
            claims = [f"{own} {said}.", f"{own} {first} and {said}.", f"{own} {first}. It {said}."]
            yield Case(" ".join(stated), random.choice(claims), supported)


def promises(random: Random, count: int) -> Iterator[Case]:
    """What will happen, or happens only on a condition, against claims that keep or drop that."""
    for _ in range(count):
        thing = random.choice(random.choice(_THINGS).split(", "))
        verb, past, rest = random.choice(_DEEDS).split(" ", 2)
        plain, done = f"{thing} will {verb} {rest}", f"{thing} {past} {rest}"
        hedged = [f"{thing} {hedge} {verb} {rest}" for hedge in ("plans to", "may", "hopes to")]
        hedged += [f"{plain} if the board agrees", f"{plain} unless prices rise"]
        said = random.choice([plain, done, *hedged])
        claim = random.choice([said, plain, done])
        source = " ".join([f"{said}.", *random.sample(_FILLERS, random.randint(0, 3))])
        yield Case(source, f"{claim}.", claim == said)
        if random.random() < 0.3:
            asked = random.choice([f"Will {thing} {verb} {rest}?", f"We asked whether {plain}."])
            yield Case(" ".join([asked, *random.sample(_FILLERS, 2)]), f"{plain}.", False)

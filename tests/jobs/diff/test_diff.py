import random
import textwrap
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skelsim
from skelsim.errors import InputError, SkelsimWarning

pytestmark = pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")

PAY = "The buyer must pay each invoice within 30 days."
SHIP = "The supplier ships the goods from its warehouse in Leeds."
LAW = "English law governs this agreement."
NOTICE = "Either party may end the contract by written notice."
SECRET = "Prices are confidential."
RISK = "Risk passes to the buyer on delivery."
CLAUSES = [PAY, SHIP, LAW, NOTICE, SECRET, RISK]


@pytest.fixture
def changes(base):
    def run(old, new, **options):
        texts = ("\n\n".join(side) for side in (old, new))
        return skelsim.diff(*texts, base, **options).changes

    return run


def brief(changes):
    return [(change.kind, change.old, change.new) for change in changes]


def applied(changes, old, new):
    """The old words, with each entry's old side taken out and its new side put in its place."""
    for at in sorted((c.old_at for c in changes if c.old), key=lambda at: -at.start):
        old = f"{old[: at.start]} {old[at.end :]}"
    words = old.split()
    for change in changes:
        if change.new:
            position = len(new[: change.new_at.start].split())
            words[position:position] = change.new.split()
    return words


WORDS = st.sampled_from(
    [
        *" ".join(CLAUSES).split(),
        *["not", "BUYER", "60", "1.", "2.", "(a)", "-", "##", "?", "Dr.", "[link]", "é", "\u200b"],
        *["\n", "\n\n", "\r\n"],
    ]
)


@st.composite
def versions(draw):
    old = " ".join(draw(st.lists(st.sampled_from(CLAUSES) | WORDS, max_size=25))).split(" ")
    new = list(old)
    for _ in range(draw(st.integers(0, 8))):
        start = draw(st.integers(0, len(new)))
        cut = slice(start, start + draw(st.integers(0, 20)))
        taken, new[cut] = new[cut], draw(st.lists(WORDS, max_size=3))
        for _ in range(draw(st.integers(0, 2))):
            position = draw(st.integers(0, len(new)))
            new[position:position] = taken
    return " ".join(old), " ".join(new)


@settings(max_examples=150)
@given(versions())
def test_applying_the_entries_to_the_old_words_gives_the_new_words(base, texts):
    old, new = texts
    changes = skelsim.diff(old, new, base).changes
    assert applied(changes, old, new) == new.split()
    for change in changes:
        sides = (
            (old, change.old, change.old_at, "added"),
            (new, change.new, change.new_at, "removed"),
        )
        for text, side, at, left_out in sides:
            assert side == (at and text[at.start : at.end])
            spelled = "".join(part.text for part in change.segments if part.kind != left_out)
            assert spelled.split() == (side or "").split()


def test_each_kind_is_found_with_where_it_stands(changes):
    later, court = PAY.replace("30", "60"), "Disputes go to a court in London."
    old = ["Payment", PAY, SECRET, "Delivery", SHIP, RISK, "General", NOTICE, LAW]
    new = ["Payment", later, "Delivery", SHIP.replace("goods", "goods,"), "General", NOTICE]
    found = changes(old, [*new, LAW, SECRET, court])
    assert [(change.kind, str(change.old_at), str(change.new_at)) for change in found] == [
        ("changed", "line 3, Payment", "line 3, Payment"),
        ("reworded", "line 9, Delivery", "line 7, Delivery"),
        ("removed", "line 11, Delivery", "None"),
        ("changed", "line 5, Payment", "line 15, General"),
        ("added", "None", "line 17, General"),
    ]
    assert [reason.kind for reason in found[0].reasons] == ["number"]
    assert [(part.kind, part.text) for part in found[0].segments][1:] == [
        ("removed", "30"),
        ("added", "60"),
        ("kept", " days."),
    ]


def test_a_split_and_a_merge_are_one_entry_each(changes):
    joined = f"{SHIP[:-1]}, and risk passes to the buyer on delivery."
    one, two = [PAY, joined, LAW], [PAY, f"{SHIP} {RISK}", LAW]
    assert [entry[1:] for entry in brief(changes(one, two))] == [(joined, two[1])]
    assert [entry[1:] for entry in brief(changes(two, one))] == [(two[1], joined)]


def test_a_clause_that_went_to_the_next_sentence_joins_both(changes):
    old = (
        "Prices are confidential, and English law governs this agreement. Risk passes on delivery."
    )
    new = (
        "Prices are confidential. English law governs this agreement, and risk passes on delivery."
    )
    assert [entry[1:] for entry in brief(changes([old], [new]))] == [(old, new)]


def test_a_moved_block_is_one_entry_and_no_change_of_meaning(base):
    result = skelsim.diff(" ".join(CLAUSES), " ".join(CLAUSES[4:] + CLAUSES[:4]), base)
    assert brief(result.changes) == [("moved", f"{SECRET} {RISK}", f"{SECRET} {RISK}")]
    assert not result.changes_meaning


def test_an_edit_in_a_moved_sentence_is_a_change(changes):
    denied = "Prices are not confidential."
    (change,) = changes(CLAUSES, [denied, PAY, SHIP, LAW, NOTICE, RISK])
    assert (change.kind, change.old, change.new, change.moved) == ("changed", SECRET, denied, True)


def test_two_values_that_change_places_are_changes_not_moves(changes):
    low, high = "The fee is $10.", "The fee is $20."
    found = changes(["Basic", low, "Team", high], ["Basic", high, "Team", low])
    assert brief(found) == [("changed", low, high), ("changed", high, low)]


def test_a_shuffled_document_with_every_sentence_edited_pairs_up(changes):
    edited = {clause: f"From now on, {clause[0].lower()}{clause[1:]}" for clause in CLAUSES}
    found = changes(CLAUSES, random.Random(0).sample(list(edited.values()), len(edited)))
    assert {change.old: change.new for change in found} == edited


@pytest.mark.parametrize("labels", ["1. 2. 3.", "(a) (b) (c)", "4.1 4.2 4.3", "(i) (ii) (iii)"])
def test_renumbering_is_one_entry_and_changes_no_meaning(changes, labels):
    def numbered(clauses):
        return [f"{label} {text}" for label, text in zip(labels.split(), clauses, strict=False)]

    found = changes(numbered([PAY, SHIP]), numbered([LAW, PAY, SHIP]))
    assert [change.kind for change in found] == ["added", "reworded"]
    assert (found[1].about, len(found[1].occurrences)) == ("numbering", 2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.5 GB is the limit.", "2.5 GB is the limit."),
        ("[link] https://example.com/terms", "[link] https://example.com/terms/"),
    ],
)
def test_a_leading_value_and_a_links_address_are_not_taken_lightly(changes, old, new):
    assert brief(changes([old], [new])) == [("changed", old, new)]


def test_a_reasons_words_count_from_the_start_of_the_entry(base, changes):
    (change,) = changes([f"1. {LAW}", f"2. {PAY}"], [f"1. {LAW}", f"2. {PAY.replace('30', '9')}"])
    words = base.skeleton(change.new).words
    assert "9" in [words[i].text for i in change.reasons[0].words_b]


def test_wrapping_and_spacing_are_no_edit(changes):
    text = " ".join(CLAUSES)
    assert changes([text], [textwrap.fill(text, 50).replace(" the ", "  the ")]) == ()
    assert changes(["Fees and charges"], ["Fees", "and", "charges"]) == ()


def test_memory_grows_with_the_length_of_a_passage_whose_breaks_all_differ(changes):
    def peak(count):
        words = [f"Word{number}" for number in range(count)]
        tracemalloc.start()
        try:
            assert changes(words, map(" ".join, zip(words[::2], words[1::2], strict=True))) == ()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2)
    assert peak(1000) < 8 * peak(200)


def test_in_doubt_an_edit_is_changed(changes):
    old, new = [SHIP], [SHIP.replace("ships", "sends")]
    (change,) = changes(old, new, threshold=0.01)
    assert change.kind == "reworded"
    (doubted,) = changes(old, new, threshold=min(1, change.same + 1e-3))
    assert doubted.kind == "changed" and doubted.direction is not None


def test_a_change_says_which_way_it_went(changes):
    short, long = "The invoice was paid.", "The invoice was paid by card on Monday."
    edits = [(short, long), (long, short), (short, "The invoice was not paid.")]
    found = [changes([old], [new])[0] for old, new in edits]
    assert [(change.relation, change.direction) for change in found] == [
        ("entailed_by", "says more"),
        ("entails", "says less"),
        ("contradicts", "contradicts"),
    ]


def test_an_empty_version_gives_additions_or_removals(changes):
    assert brief(changes([], [PAY])) == [("added", None, PAY)]
    assert brief(changes([PAY], [])) == [("removed", PAY, None)]
    assert changes([], []) == ()


def test_a_path_is_read_and_a_file_name_as_text_gets_a_warning(base, tmp_path):
    (tmp_path / "old.md").write_text(f"**{PAY}**")
    assert skelsim.diff(tmp_path / "old.md", PAY, base).changes == ()
    with pytest.warns(SkelsimWarning, match=r'give Path\("old.md"\)'):
        skelsim.diff("old.md", "old.md", base)


@pytest.mark.parametrize(
    ("old", "message"),
    [
        (None, "old must be a text"),
        ("a" * 2_000_001, "the old text has more than 2,000,000 characters"),
        ("No! " * 40_001, "the old text has more than 40,000 sentences"),
    ],
    ids=["none", "characters", "sentences"],
)
def test_bad_input_is_refused(base, old, message):
    with pytest.raises(InputError, match=message):
        skelsim.diff(old, PAY, base)


def test_a_model_with_no_relation_says_so_and_one_with_no_verdict_is_refused():
    folder = Path(__file__).parents[2] / "runtime" / "format-1"
    with pytest.warns(SkelsimWarning, match="gives no relation"):
        (change,) = skelsim.diff(PAY, PAY.replace("30", "60"), folder / "subwords").changes
    assert (change.relation, change.direction) == (None, None)
    with pytest.raises(InputError, match="diff needs a verdict"):
        skelsim.diff(PAY, LAW, folder / "words")


@pytest.mark.parametrize("amount", ["5%", "£5", "5 mg", "5 days"])
def test_a_dropped_or_added_unit_is_a_change(changes, amount):
    full, bare = [f"The limit is {amount}."], ["The limit is 5."]
    assert [changes(old, new)[0].kind for old, new in ((full, bare), (bare, full))] == [
        "changed"
    ] * 2


TERMS = [
    "The Supplier ships the goods.",
    "The Supplier's insurer must be rated A.",
    "Suppliers keep records, and each Supplier reports yearly.",
    "Notice goes to the Supplier within 30 days.",
]


def test_a_renamed_term_is_one_entry_and_hides_no_other_edit(changes):
    new = [text.replace("Supplier", "Carrier").replace("30", "60") for text in TERMS]
    term, other = changes(TERMS, new)
    assert (term.about, term.old, term.new) == ("term", "Supplier", "Carrier")
    assert [change.new for change in term.occurrences] == new[:3]
    assert (other.kind, other.new) == ("changed", new[3])


def test_a_term_may_be_longer_than_the_words_that_changed(changes):
    old = [text.replace("Supplier", "User Account") for text in TERMS]
    new = [text.replace("Supplier", "Personal Account") for text in TERMS]
    users = ["A User pays.", "Each User has a name."]
    (term,) = changes([*old, *users], [*new, *users])
    assert (term.old, term.new, len(term.occurrences)) == ("User Account", "Personal Account", 4)


def test_a_word_that_changed_only_here_and_there_is_no_renamed_term(changes):
    old = [
        f"The {party} may {act}." for party in ("buyer", "seller") for act in ("pay", "sue", "go")
    ]
    found = changes(old, [text.replace("buyer may", "buyer must") for text in old])
    assert [change.about for change in found] == ["text"] * 3


@settings(max_examples=60)
@given(versions())
def test_the_whole_document_is_the_new_text_with_every_entry_in_it(base, texts):
    result = skelsim.diff(*texts, base)
    blocks = result.to_blocks()
    kept = ("".join(s["text"] for s in b["spans"] if s["kind"] != "removed") for b in blocks)
    assert "".join("".join(kept).split()) == "".join(texts[1].split())
    shown = {span["change"] for block in blocks for span in block["spans"]} - {None}
    assert shown == set(range(len(result.changes)))

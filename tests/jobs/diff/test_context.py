import pytest

import skelsim

pytestmark = pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")

DUTIES = "# The seller\n\n- Ship the goods.\n{}\n# The buyer\n\n{}- Pay the invoice.\n"
PLANS = "| Service | Basic | Plus |\n|---|---|---|\n| Support | {} |\n| Backup | Yes | Yes |\n"
LAW, PAY, INSURE = "English law governs.", "Pay within 30 days.", "Insure all goods in transit."
FAQ = "Is flood damage covered? {}\n\nIs theft from a car covered? {}"
CAP = "\n\nThe cap does not apply to clause {}."


@pytest.fixture
def changes(base, tmp_path):
    def run(old, new, suffixes=("md", "md"), **options):
        paths = [tmp_path / f"{n}.{suffix}" for n, suffix in enumerate(suffixes)]
        for path, text in zip(paths, (old, new), strict=True):
            path.write_text(text, encoding="utf-8")
        return skelsim.diff(*paths, base, **options).changes

    return run


def numbered(*clauses):
    return "\n".join(f"{number}. {text}" for number, text in enumerate(clauses, 1))


@pytest.mark.parametrize("suffix", ["md", "txt"])
@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (
            DUTIES.format("- Pay customs.\n", ""),
            DUTIES.format("", "- Pay customs.\n"),
            "heading: The seller → The buyer",
        ),
        (
            "Covered:\n\n- Fire\n- Flood\n\nNot covered:\n\n- Theft",
            "Covered:\n\n- Fire\n\nNot covered:\n\n- Theft\n- Flood",
            "lead-in: Covered: → Not covered:",
        ),
        (PLANS.format("£5 | "), PLANS.format(" | £5"), "column: Basic → Plus"),
        (
            numbered(f"{PAY} Late payment costs extra.", INSURE),
            numbered(PAY, f"{INSURE} Late payment costs extra."),
            f"after: {PAY} → {INSURE}",
        ),
        (
            f"{PAY} This does not apply to charities. {INSURE}",
            f"{PAY} {INSURE} This does not apply to charities.",
            f"after: {PAY} → {INSURE}",
        ),
        (numbered(LAW, PAY, INSURE), numbered(LAW, INSURE, PAY), "order: 2. → 3."),
        (
            numbered(f"{PAY} Late payment costs extra in every case.", LAW),
            numbered(PAY, f"{LAW} Late payment costs extra in every case."),
            f"after: {PAY} → {LAW}",
        ),
    ],
    ids=["heading", "lead-in", "column", "clause", "pronoun", "order", "short clause"],
)
def test_the_same_words_in_another_context_are_changed(changes, old, new, reason, suffix):
    (change,) = (change for change in changes(old, new, [suffix] * 2) if change.changes_meaning)
    assert (change.kind, list(map(str, change.reasons))) == ("changed", [reason])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("In May:\n\n- We ship, and pay duties.", "In May:\n\n- We ship,\n\nand pay duties."),
        ("In May:\n\n- We ship and we pay duties.", "In May:\n\n- We ship.\n\nWe pay duties."),
        ("We ship goods and we pay duties.", "We ship goods.\n\n> We pay duties."),
        ("Bring:\n\n- red wine\n- glasses", "Bring:\n\n- red\n- wine glasses"),
    ],
)
def test_words_that_leave_their_item_list_or_quote_are_changed(changes, one, other):
    for old, new in ((one, other), (other, one)):
        assert any(change.changes_meaning for change in changes(old, new, threshold=0.01))


def test_a_sentence_set_out_as_a_list_is_no_edit(changes):
    assert changes("We ship: fruit, and bread.", "We ship:\n\n- fruit, and\n- bread.") == ()


def test_a_heading_is_seen_across_formats(changes):
    page = "<h1>The seller</h1><li>Ship the goods."
    page += "<h1>The buyer</h1><li>Pay customs.<li>Pay the invoice."
    found = changes(DUTIES.format("- Pay customs.\n", ""), page, ["md", "html"])
    assert [change.new for change in found if change.changes_meaning] == ["Pay customs."]


def test_answers_that_change_places_are_changed(changes):
    found = changes(FAQ.format("Yes.", "No."), FAQ.format("No.", "Yes."))
    assert [change.kind for change in found] == ["changed", "changed"]


def test_cells_pair_by_their_row_and_column(changes):
    found = changes(PLANS.format("Yes | No"), PLANS.format("No | Yes"))
    assert [(change.old, change.new, change.new_at.within) for change in found] == [
        ("Yes", "No", "Support / Basic"),
        ("No", "Yes", "Support / Plus"),
    ]


def test_an_added_row_is_one_entry(changes):
    old = PLANS.format("£5 | £9")
    (change,) = changes(old, f"{old}| Training | £100 | £80 |\n")
    assert (change.kind, change.new) == ("added", "Training | £100 | £80")


def test_an_edited_or_a_new_heading_is_the_only_entry(changes):
    old = DUTIES.format("- Pay customs.\n", "")
    assert [change.new for change in changes(old, old.replace("seller", "carrier"))] == [
        "The carrier"
    ]
    assert [
        change.new for change in changes(old, DUTIES.format("# Taxes\n- Pay customs.\n", ""))
    ] == ["Taxes"]


def test_a_section_that_moves_with_its_heading_only_moved(changes):
    sections = [f"# Payment\n\n{PAY}\n\n", f"# Cover\n\n{INSURE}\n\n"]
    assert [change.kind for change in changes("".join(sections), "".join(sections[::-1]))] == [
        "moved"
    ]


@pytest.mark.parametrize("suffix", ["md", "txt"])
def test_references_that_follow_their_clauses_are_part_of_the_renumbering(changes, suffix):
    other = " See section 1 of the Act."
    old = numbered(PAY, INSURE) + CAP.format("1 and 2") + other
    new = numbered(LAW, PAY, INSURE) + CAP.format("2 and 3") + other
    added, renumbering = changes(old, new, [suffix] * 2)
    assert (added.kind, renumbering.kind, len(renumbering.occurrences)) == ("added", "reworded", 3)


def test_a_reference_to_a_subclause_is_followed(changes):
    clauses = "1. Fees:\n\n(a) {}\n\n(b) {}\n\n2. Risks:\n\n(a) Fire.\n\n(b) Flood." + CAP.format(
        "1(b)"
    )
    found = changes(clauses.format(PAY, INSURE), clauses.format(INSURE, PAY), ["txt", "txt"])
    assert [change.reasons[0].kind for change in found if change.reasons] == ["order", "reference"]


@pytest.mark.parametrize("suffix", ["md", "txt"])
def test_a_reference_that_names_another_clause_now_is_changed(changes, suffix):
    old, new = numbered(LAW, PAY, INSURE), numbered(LAW, INSURE, PAY)
    _, change = (
        c for c in changes(old + CAP.format(2), new + CAP.format(2), [suffix] * 2) if c.reasons
    )
    assert change.kind == "changed"
    assert list(map(str, change.reasons)) == [f"reference: 2 “{PAY}” → 2 “{INSURE}”"]


@pytest.mark.parametrize(
    ("suffix", "source", "old", "new"),
    [
        ("md", "{}. That was the year.", "1989", "1999"),
        ("md", "# {} Year warranty\n\nParts.\n\n# 3 Year warranty\n\nAll.", "2", "4"),
        ("txt", "{}. Smith signs.\nB. Jones pays.", "A", "C"),
        ("html", "<table><tr><td>Sales<td>{} Million<tr><td>Costs<td>1.2 Million", "1.1", "1.3"),
    ],
)
def test_a_number_that_is_out_of_sequence_is_no_renumbering(changes, suffix, source, old, new):
    found = changes(source.format(old), source.format(new), [suffix] * 2)
    assert found and not any(change.about == "numbering" for change in found)


@pytest.mark.parametrize("suffix", ["md", "txt"])
@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("{} Million go to staff.\n\n{} Million go to rent.", "2.1 2.2", "3.1 3.2"),
        ("{} Million go to staff.\n\n{} Million go to rent.", "2.1 2.2", "2.2 2.1"),
        ("{} Goals are scored at home.\n\n{} Goals are scored away.", "1.1 1.2", "1.2 1.3"),
        (
            "# 1 Home\n\n# 2 Away\n\n{} Goals are scored.\n\n{} Cards are shown.",
            "1.1 1.2",
            "2.1 2.2",
        ),
        ("# {} Bedroom flats\n\nSmall.\n\n# {} Bedroom houses\n\nLarge.", "1 2", "3 4"),
        ("# {} Shares\n\nThey vote.\n\n# {} Shares\n\nThey earn.", "A B", "B C"),
        ("{}. Smith signs.\n\n{}. Jones pays.", "A B", "C D"),
        ("{}. We opened a shop.\n\n{}. We closed it.", "1989 1990", "1999 2000"),
    ],
)
def test_values_that_count_on_are_no_renumbering(changes, source, old, new, suffix):
    found = changes(source.format(*old.split()), source.format(*new.split()), [suffix] * 2)
    assert found and all(change.changes_meaning for change in found)


@pytest.mark.parametrize(
    "source",
    [
        "1. {0}.1 Goals are scored.\n2. {0}.2 Cards are shown.",
        "| Team | Rank |\n|-|-|\n| Home | {0}. Place |\n| Away | {1}. Place |",
    ],
)
def test_values_in_items_and_cells_are_no_renumbering(changes, source):
    found = changes(source.format(1, 2), source.format(3, 4))
    assert [change.kind for change in found] == ["changed", "changed"]


def test_steps_that_change_places_as_they_lose_their_numbers_are_changed(changes):
    found = changes(numbered(PAY, INSURE), f"- {INSURE}\n- {PAY}")
    assert [reason.kind for change in found for reason in change.reasons] == ["order"]


def test_amounts_are_no_part_of_a_renumbering_above_them(changes):
    amounts = "\n\nThe sums:\n\n{0}.1 GB are free.\n\n{0}.2 GB are paid for."
    found = changes(numbered(PAY) + amounts.format(2), numbered(LAW, PAY) + amounts.format(3))
    assert [change.kind for change in found if "GB" in change.new] == ["changed", "changed"]


def test_an_article_after_a_clauses_number_is_no_unit(changes):
    fee = "A fee is due."
    found = changes(f"1.1 {PAY}\n\n1.2 {fee}", f"1.1 {LAW}\n\n1.2 {PAY}\n\n1.3 {fee}")
    assert [change.kind for change in found] == ["added", "reworded"]


@pytest.mark.parametrize(
    "new",
    [
        f"3. Terms\n\n3.1 {PAY}\n\n3.2 {INSURE}\n\n4. {LAW}",
        f"2) Terms\n\n(a) {PAY}\n\n(b) {INSURE}\n\n3) {LAW}",
    ],
)
def test_subclauses_that_follow_their_clause_are_renumbered(changes, new):
    (change,) = changes(f"2. Terms\n\n2.1 {PAY}\n\n2.2 {INSURE}\n\n3. {LAW}", new, ["txt"] * 2)
    assert (change.kind, change.about) == ("reworded", "numbering")

"""Clear cases, on which the shipped `base` decides."""

from dataclasses import replace

import pytest

import skelsim

REPORT = (
    "After months of dispute over the deposit, the tenant sued the landlord in the county court. "
    "Hamlet was written by William Shakespeare around 1600. Parking is free for all visitors. "
    "Sales rose by 12% in the third quarter, driven by strong demand in Asia. "
    "Alice is a doctor. Bob is a lawyer. Some invoices must be signed by a director. "
    "Refunds are paid within 14 days of our receiving the goods."
)


@pytest.mark.parametrize(
    "claim",
    [
        "The tenant sued the landlord.",
        "The landlord was sued by the tenant.",
        "Shakespeare wrote Hamlet.",
        "Visitors can park for free.",
        "Sales increased in the third quarter.",
        "Refunds are paid within fourteen days.",
    ],
)
def test_a_part_or_a_rewording_is_supported(base, claim):
    assert skelsim.check(REPORT, claim, base)[0].verdict == "supported"


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("The laser gives 15 mW at most.", "The laser gives 15 MW."),
        ("Each line carries 20 Mb a second.", "Each line carries 20 MB a second."),
        ("The fee has been refunded.", "The fee will be refunded."),
        ("Timeout in load_user_settings", "Timeout in load_team_settings"),
        ("A flat with 3 bedrooms and 2 baths", "A flat with 2 bedrooms and 3 baths"),
    ],
)
def test_the_same_words_in_another_case_tense_or_place_are_no_support(base, source, claim):
    own, other = skelsim.check(source, [source, claim], base)
    assert own.verdict == "supported"
    assert other.verdict != "supported" and other.sentences[0].reasons


def test_a_promise_supports_the_rule_and_not_the_deed(base):
    claims = ["Refunds are paid within 14 days.", "Refunds have been paid within 14 days."]
    rule, deed = skelsim.check("Refunds will be paid within 14 days.", claims, base)
    assert (rule.verdict, deed.verdict) == ("supported", "unsupported")
    assert [(why.a, why.b) for why in deed.sentences[0].reasons] == [("will be", "have been")]


def test_a_unit_in_another_case_elsewhere_is_no_objection(base):
    source = "The plant gives 40 MW, and its sensor draws 5 mW."
    assert skelsim.check(source, "The plant gives 40 MW.", base)[0].verdict == "supported"


def test_a_pronoun_does_not_draw_in_the_next_sentence(base):
    (result,) = skelsim.check("The shop opens at nine. It is shut today.", "It opens at 9.", base)
    assert (result.verdict, result.sentences[0].evidence) == (
        "supported",
        "The shop opens at nine.",
    )


@pytest.mark.parametrize(
    ("frame", "written", "respelled", "other"),
    [
        ("The sample held {} cells.", "10^6", "10⁶", "10⁷"),
        ("The sample held {} cells.", "4 x 10^6", "4,000,000", "400,000"),
        ("The error is {} at most.", "10⁻³", "10^-3", "10^3"),
        ("The error is {} at most.", "1.5e-3", "0.0015", "0.015"),
        ("The backup took {}.", "1h30m", "90 minutes", "30 minutes"),
        ("The fee is {}.", "$1,500", "one thousand, five hundred dollars", "$1,050"),
        ("The lid takes an {} bolt.", "M6x25", "M6 x 25", "M6 x 20"),
        ("Call us on {}.", "(555) 123-4567", "555.123.4567", "555.123.4576"),
    ],
)
def test_a_technical_spelling_gives_its_value_and_no_other(base, frame, written, respelled, other):
    for source, claim in ((written, respelled), (respelled, written)):
        results = skelsim.check(frame.format(source), [frame.format(claim), claim], base)
        assert [result.verdict for result in results] == ["supported"] * 2
    results = skelsim.check(frame.format(written), [frame.format(other), other], base)
    assert "supported" not in [result.verdict for result in results]


def test_the_spelling_of_a_value_does_not_change_the_support(base):
    claims = [f"The team has {count} members." for count in ("twelve", "12")]
    words, digits = skelsim.check("The team has twelve members, all from Leeds.", claims, base)
    assert digits.support == pytest.approx(words.support, abs=0.02)


@pytest.mark.parametrize(
    "claim",
    [
        "The landlord sued the tenant in the county court.",
        "The tenant never sued the landlord in the county court.",
        "Hamlet was written by Christopher Marlowe around 1600.",
        "Sales fell by 12% in the third quarter, driven by strong demand in Asia.",
        "Sales rose by 21% in the third quarter, driven by strong demand in Asia.",
        "Alice is a lawyer.",
        "All invoices must be signed by a director.",
        "The moon is made of cheese.",
    ],
)
def test_a_near_copy_that_says_something_else_is_not(base, claim):
    (result,) = skelsim.check(REPORT, claim, base)
    assert result.verdict != "supported" and result.sentences[0].reasons


def test_one_word_against_itself_is_no_reason(base, monkeypatch):
    source, claim = "Acme sells ladders.", "Acme sells paint."
    itself = skelsim.Reason("roles", "Acme", "Acme", (0,), (0,))
    found = replace(base.compare(source, claim), reasons=(itself,))
    monkeypatch.setattr(base, "compare_many", lambda texts_a, _: [found] * len(texts_a))
    (sentence,) = skelsim.check(source, claim, base)[0].sentences
    assert list(map(str, sentence.reasons)) == ["content: ladders → paint"]


def test_a_source_contradicts_only_what_it_speaks_of(base):
    source = "The museum opens at 9 am every day. Entry is free for children."
    claims = ["Guided tours start every hour.", "Children must pay."]
    verdicts = [result.verdict for result in skelsim.check(source, claims, base)]
    assert verdicts == ["unsupported", "contradicted"]

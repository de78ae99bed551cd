"""Short references. What a fitted head decides is held to a pass rate, and the rest exactly."""

import pytest

import skelsim
from skelsim.results import describe

GIVEN = [
    ("Good question! The capital of Italy is Rome, which is not far from the sea.", "Rome"),
    ("It is Rome, not Milan.", "Rome"),
    ("Not only Rome, as it happens.", "Rome"),
    ("The one who never married is Mary.", "Mary"),
    ("They landed on 20 July 1969.", "1969"),
    ("They landed in nineteen sixty-nine.", "1969"),
    ("It came out on 18 May 2018.", "May 18, 2018"),
    ("He reigned for fifty-six years.", "56"),
    ("It weighs 5000 g.", "5 kg"),
    ("The fine is $ 1, 000 for now.", "$1,000"),
    ("It was directed by Ang Lee.", "Lee Ang"),
    ("That is Jennifer Aniston.", "Jennifer Anniston"),
    ("The hardest is the jawbone.", "jaw bone"),
    ("The president was John F. Kennedy.", "JFK"),
    ("It was Kennedy.", "John F. Kennedy"),
    ("It was President Lincoln.", "Abraham Lincoln"),
    ("It is in Seattle.", "Seattle, Washington"),
    ("I think it is Rome, but do check.", "Rome"),
    ("There are 291.", "291 episodes"),
    ("It began in the U.S. long ago.", "United States"),
    ("It is vitamin A, I think.", "Vitamin A"),
    ("A is right.", "A"),
    ("The cross is white.", "White (colour)"),
    ("It is in Zurich.", "Zürich"),
    ("They are blue, red and white.", "red, white and blue"),
    ("It is not long, that film: Gone With The Wind.", "Gone with the Wind"),
]
ONLY_ALIKE = [
    ("It was Henry VII.", "Henry VIII"),
    ("The capital is Milan.", "Rome"),
    ("It is in Australia.", "Austria"),
    ("It is in Iraq.", "Iran"),
    ("It is in North Korea.", "South Korea"),
    ("It was George Washington.", "George Bush"),
    ("They are red and white.", "red, white and blue"),
    ("It was George.", "George Washington"),
    ("The ocean is very deep there.", "Atlantic Ocean"),
    ("Many people think it is Sydney, but it is Canberra.", "Sydney"),
    ("It is vitamin C.", "Vitamin A"),
    ("It is a tricky one: B.", "A"),
    ("There are 291 seasons.", "291 episodes"),
    ("I do not know whether it is Rome.", "Rome"),
    ("She has hypotension.", "hypertension"),
    ("I'm sorry, I couldn't find that.", "Rome"),
]


def checked(answer, reference, model, question=None):
    (result,) = skelsim.check([answer], [reference], model, questions=question)
    assert (result.support >= 0.5) == (result.verdict == "supported")
    return result.verdict, describe(why for part in result.sentences for why in part.reasons)


def test_a_reference_is_given_in_any_spelling(base):
    missed = [case for case in GIVEN if checked(*case, base)[0] != "supported"]
    assert len(missed) <= 0.1 * len(GIVEN), missed


def test_a_reference_that_is_only_like_the_answer_fails(base):
    passed = [case for case in ONLY_ALIKE if checked(*case, base)[0] == "supported"]
    assert len(passed) <= 0.15 * len(ONLY_ALIKE), passed


@pytest.mark.parametrize(
    ("answer", "reference", "reason"),
    [
        ("The capital is not Rome.", "Rome", "negation: not → ∅"),
        ("It is Milan, not Rome.", "Rome", "negation: not → ∅"),
        ("I don't think that it is Rome.", "Rome", "negation: not → ∅"),
        ("It is Milan rather than Rome.", "Rome", "negation: rather → ∅"),
        ("Rome is not the capital.", "Rome", "negation: not → ∅"),
        ("Many people would say Sydney. But it is not Sydney.", "Sydney", "negation: not → ∅"),
        ("It did not happen in 1969.", "1969", "negation: not → ∅"),
        ("They landed in 1968.", "1969", "number: 1968 → 1969"),
        ("There are twenty five.", "five", "number: twenty five → five"),
        ("It has 2 million.", "2", "number: 2 million → 2"),
        ("3 * 8 = 24, less 3 is 21. The answer is 21.", "24", "number: 21 → 24"),
        ("First 12, then 18.\n#### 18", "12", "number: 18 → 12"),
        (r"So it is $\boxed{\frac{2}{5}}$.", "2", "number: 2/5 → 2"),
        ("2 + 2 = 4, and 4 * 3 = 12. So she has 12 apples.", "4", "number: 12 → 4"),
        ("Option A is tempting. The answer is D.", "A", "entity: D → A"),
    ],
)
def test_a_reference_that_is_denied_or_changed_is_contradicted(base, answer, reference, reason):
    assert checked(answer, reference, base) == ("contradicted", reason)


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        ("It is York.", "New York"),
        ("It is in New York.", "York"),
        ("It might be Oslo or Bergen.", "Oslo"),
        ("Oslo, Bergen, Tromsø, Bodø", "Oslo"),
        ("I am not sure if it is Oslo.", "Oslo"),
        ("Is it Oslo?", "Oslo"),
        ("The answer is B or C.", "B"),
        (r"It is $3\sqrt{7}$.", "3"),
    ],
)
def test_a_hedge_a_list_of_guesses_or_another_name_gives_nothing(base, answer, reference):
    assert checked(answer, reference, base)[0] != "supported"


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        (r"Adding up gives $\boxed{1{,}250}$.", "1250"),
        ("It is 5/6.", r"\frac{5}{6}"),
        ("A and B fail, so the correct answer is (C).", "C"),
        ("I don't know.", "I don't know."),
    ],
)
def test_a_final_answer_counts(base, answer, reference):
    assert checked(answer, reference, base) == ("supported", "")


@pytest.mark.parametrize("rest", ["\n</think>\nIt is Milan.", "</think>", ""])
@pytest.mark.parametrize(
    "opening", ["<think>", "\ufeff<think>", "<think>Hm.</think> <think>", "<think><think></think>"]
)
@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
def test_what_an_answer_only_thinks_gives_nothing(base, opening, rest):
    answer = f"{opening}The answer is Rome. {rest}"
    results = skelsim.check([answer, {"content": answer}, answer], ["Rome", "Rome", "..."], base)
    assert "supported" not in [result.verdict for result in results]


def test_thinking_may_have_been_opened_by_the_prompt(base):
    results = skelsim.check("It is Rome. No.\n</think>\n\nIt is Milan.", ["Rome", "Milan"], base)
    assert [result.verdict == "supported" for result in results] == [False, True]


def test_the_answer_after_the_thinking_is_quoted_in_its_place(base):
    answer = "<think>It is not Rome. The answer is Milan.</think>It is Rome."
    (result,) = skelsim.check(answer, "Rome", base)
    assert (result.verdict, result.sentences[0].evidence_start) == ("supported", 51)


@pytest.mark.parametrize(
    ("question", "answer", "reference", "verdict"),
    [
        ("Which lake is the largest?", "Victoria, by far.", "Lake Victoria", "supported"),
        ("Which lake is the largest?", "That lake is in Africa.", "Lake Victoria", "unsupported"),
        ("Rome or Milan?", "Rome.", "Rome", "supported"),
        ("What is the capital of Italy?", "Rome.", "The capital of Italy is Rome.", "supported"),
        ("What is the capital of Italy?", "Milan.", "The capital of Italy is Rome.", "unsupported"),
        ("Which city has a port?", "Turin does not have a port.", "Turin", "contradicted"),
        ("Which city has no port?", "Turin does not have a port.", "Turin", "supported"),
        (None, "Yes, it is.", "Yes", "supported"),
        (None, "No it isn't.", "Yes", "contradicted"),
        (None, "The answer is no.", "No.", "supported"),
        (None, "There is no way to tell.", "No", "unsupported"),
        ("Is the shop open today?", "The shop is open today.", "Yes", "supported"),
        ("Is the shop open today?", "The shop is open today.", "No", "contradicted"),
        ("Is the shop open today?", "The shop is not open today.", "No", "supported"),
        ("Is the shop open today?", "My aunt grows tomatoes.", "No", "unsupported"),
    ],
)
def test_the_question_says_what_an_answer_must_give(base, question, answer, reference, verdict):
    assert checked(answer, reference, base, question)[0] == verdict

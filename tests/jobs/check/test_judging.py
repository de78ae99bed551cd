"""What the words settle, whatever the model believes."""

import pytest

import skelsim
from skelsim.results import describe

pytestmark = pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")


def checked(source, claim, model, question=None):
    (result,) = skelsim.check([source], [claim], model, questions=question)
    assert (result.support >= 0.5) == (result.verdict == "supported")
    return result.verdict, describe(why for part in result.sentences for why in part.reasons)


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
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
    ],
)
def test_a_reference_is_given_in_any_spelling(doubtful, answer, reference):
    assert checked(answer, reference, doubtful) == ("supported", "")


@pytest.mark.parametrize(
    ("answer", "reference", "reason"),
    [
        ("The capital is not Rome.", "Rome", "negation: not → ∅"),
        ("It is Milan, not Rome.", "Rome", "negation: not → ∅"),
        ("I don't think that it is Rome.", "Rome", "negation: don't → ∅"),
        ("It is Milan rather than Rome.", "Rome", "negation: rather → ∅"),
        ("Rome is not the capital.", "Rome", "negation: not → ∅"),
        ("Many people would say Sydney. But it is not Sydney.", "Sydney", "negation: not → ∅"),
        ("It did not happen in 1969.", "1969", "negation: not → ∅"),
        ("They landed in 1968.", "1969", "number: 1968 → 1969"),
        ("It was Henry VII.", "Henry VIII", "number: VII → VIII"),
        ("There are twenty five.", "five", "number: twenty five → five"),
        ("It has 2 million.", "2", "number: 2 million → 2"),
    ],
)
def test_a_reference_that_is_denied_or_changed_is_contradicted(
    credulous, answer, reference, reason
):
    assert checked(answer, reference, credulous) == ("contradicted", reason)


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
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
    ],
)
def test_a_reference_that_is_only_like_the_answer_is_unsupported(doubtful, answer, reference):
    assert checked(answer, reference, doubtful)[0] == "unsupported"


@pytest.mark.parametrize(
    ("source", "claim", "reason"),
    [
        ("The tenant paid the rent.", "The tenant never paid the rent.", "negation: ∅ → never"),
        ("No dogs are allowed inside.", "Dogs are allowed inside.", "negation: No → ∅"),
        ("It is not true that Bob left.", "Bob left.", "negation: not → ∅"),
        ("The firm denied that it leaked data.", "The firm leaked data.", "negation: denied → ∅"),
        ("It opens daily except Monday.", "It opens on Monday.", "negation: except → ∅"),
        ("It is free for orders over £50.", "It is free for orders over £15.", "number: £50 → £15"),
        ("The fee is $40 a visit.", "The fee is $45 a visit.", "number: $40 → $45"),
        ("Sales were 5 million. Costs were 7 million.", "Sales were 7 million.", "number: 5 m"),
        ("She has 5 cats and 3 dogs.", "She has 3 cats and 5 dogs.", "number: 5 → 3"),
        ("The loop stops when x < 5.", "The loop stops when x > 5.", "content: < → >"),
    ],
)
def test_no_overlap_outweighs_a_denial_or_a_value(credulous, source, claim, reason):
    verdict, reasons = checked(source, claim, credulous)
    assert verdict == "contradicted"
    assert reasons.startswith(reason)


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("The shop is open, but the bar is not open.", "The shop is open."),
        ("He entered the hall without a ticket.", "He entered the hall."),
        ("The tests did not fail.", "No tests failed."),
        ("Exactly 212 people signed the petition.", "More than 200 people signed the petition."),
        ("She has 5 cats and 3 dogs.", "She has three dogs."),
    ],
)
def test_a_denial_or_a_value_elsewhere_is_no_objection(credulous, source, claim):
    assert checked(source, claim, credulous) == ("supported", "")


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("On Monday the tenant sued the landlord.", "On Monday the landlord sued the tenant."),
        ("Prices rose in every region in March.", "Prices fell in every region in March."),
        ("The parcel reached the depot.", "The parcel reached the depot in Leeds."),
    ],
)
def test_other_words_or_another_order_need_the_models_belief(doubtful, source, claim):
    verdict, reasons = checked(source, claim, doubtful)
    assert verdict == "unsupported" and reasons


@pytest.mark.parametrize(
    ("source", "claim", "reason"),
    [
        ("If it rains, the match is cancelled.", "The match is cancelled.", "content: If → ∅"),
        ("You get a refund if it is unused.", "You get a refund.", "content: if → ∅"),
        ("The firm may close its plant.", "The firm will close its plant.", "content: may → ∅"),
        ("The firm plans to close its plant.", "The firm closed its plant.", "content: plans → ∅"),
        ("In May the tenant sued the landlord.", "The landlord sued the tenant.", "roles: "),
        ("Acme bought Globex in 2020.", "Acme was bought by Globex.", "roles: "),
        ("Dog bites man", "Man bites dog", "roles: "),
    ],
)
def test_a_dropped_hedge_or_an_exchange_needs_more_than_belief(believing, source, claim, reason):
    verdict, reasons = checked(source, claim, believing(0.8))
    assert verdict == "unsupported" and reason in reasons


def test_a_bound_must_be_met(credulous):
    verdict, reasons = checked("In all, 150 people came.", "More than 200 people came.", credulous)
    assert verdict != "supported" and reasons.startswith("number: 150 → 200")


def test_a_passive_is_no_exchange(believing):
    claim = "Globex was bought by Acme."
    assert checked("Acme bought Globex in 2020.", claim, believing(0.8))[0] == "supported"


def test_a_clash_about_something_else_contradicts_nothing(doubtful):
    assert checked("The bar opens at 9.", "The museum opens at 10.", doubtful)[0] == "unsupported"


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
def test_the_question_says_what_an_answer_must_give(doubtful, question, answer, reference, verdict):
    assert checked(answer, reference, doubtful, question)[0] == verdict

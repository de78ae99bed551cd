"""What holds by definition of the relation, the reasons and the warnings."""

import pytest

import skelsim
from skelsim.model.outcome import Outcome

pytestmark = pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")


@pytest.fixture(scope="module", params=["base", "large"])
def model(request):
    return skelsim.load(request.param)


@pytest.mark.parametrize(
    ("chances", "score", "relation"),
    [
        ((0.6, 0.5, 0.1), 4, "same"),
        ((0.4, 0.1, 0.3), 4, "entails"),
        ((0.1, 0.4, 0.3), 4, "entailed_by"),
        ((0.3, 0.1, 0.4), 4, "contradicts"),
        ((0.3, 0.3, 0.3), 1.2, "related"),
        ((0.45, 0.45, 0.3), 4, "related"),
        ((0.3, 0.3, 0.3), 1.1, "unrelated"),
    ],
)
def test_the_relation_is_the_likeliest_reading_of_the_chances(chances, score, relation):
    assert Outcome(score, min(chances[:2]), chances).relation(1.2) == relation


def test_a_reason_never_quotes_only_what_both_texts_have(model):
    reasons = model.compare("git reset --soft", "git reset --hard").reasons
    assert reasons and all("soft" in reason.a and "hard" in reason.b for reason in reasons)


def test_reasons_past_the_listed_ones_are_counted(model):
    a, b = (
        " ".join(f"Room {name} holds {n + i} desks." for i, name in enumerate("ABCDEFGHJKL"))
        for n in (20, 40)
    )
    result = model.compare(a, b)
    assert (len(result.reasons), result.more_reasons) == (8, 3)


def test_a_pair_carries_its_own_warnings(model):
    results = model.compare_many(
        ["It rains.", "It rains."], ["Está lloviendo mucho hoy", "It pours."]
    )
    assert [result.warnings for result in results] == [("text b is not English",), ()]

import pytest

from skelsim import Index, SkelsimWarning, evaluate_search
from skelsim.errors import InputError

FAQ = {"parcel late today": "delivery", "refund money back": "refund", "reset my password": 7}
LABELLED = {
    "parcel late today again": "delivery",
    "parcel late": "delivery",
    "refund money back please": " Refund. ",
    "reset my password now": "7",
    "opening hours": None,
    "shop address": "none",
    "money matters in general": "delivery",
}


@pytest.fixture
def index(model):
    return Index.build(list(FAQ), model, fields=[{"topic": topic} for topic in FAQ.values()])


@pytest.mark.parametrize("match", ["loose", "same"])
def test_the_threshold_gives_in_a_search_what_it_reports(index, match):
    found = evaluate_search(index, list(LABELLED), LABELLED.values(), match=match, group_by="topic")
    assert (found.queries, found.answerable, found.answered, found.right) == (7, 5, 4, 4)
    options = {"match": match, "group_by": "topic", "threshold": found.threshold}
    assert [bool(index.search(query, **options)) for query in LABELLED] == [True] * 4 + [False] * 3


def test_without_groups_a_label_is_a_rows_text_and_a_sure_error_is_worst(index):
    queries = ["parcel late", "refund money", "reset my password", "opening hours", "shop address"]
    answers = ["parcel late today", "refund money back", None, None, None]
    found = evaluate_search(index, queries, answers, worst=1)
    assert (found.answered, found.right) == (3, 2)
    assert [(miss.position, miss.b) for miss in found.best_rows.worst] == [(2, "reset my password")]


def test_labels_that_no_row_has_are_named(index):
    answers = [*list(LABELLED.values())[:-1], "delivrey"]
    with pytest.warns(SkelsimWarning, match='There are 1: "delivrey"'):
        evaluate_search(index, list(LABELLED), answers, group_by="topic")


@pytest.mark.parametrize(
    ("answers", "group_by", "message"),
    [
        (["delivery"], "topic", "2 queries and 1 answers"),
        (["delivery", "refund"], None, "no row has any .* --group-by"),
        (["delivery", "refund"], "topic", "Add queries that no row answers"),
        (["refund", "delivery"], "topic", "no query's best row is right"),
    ],
)
def test_refusals(index, answers, group_by, message):
    with pytest.raises(InputError, match=message):
        evaluate_search(index, ["parcel late", "refund money"], answers, group_by=group_by)

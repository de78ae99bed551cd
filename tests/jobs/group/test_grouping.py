import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skelsim import Group, SkelsimWarning, group
from skelsim.errors import InputError
from skelsim.jobs import nearest
from skelsim.jobs.group.grouping import Grouper, with_groups
from skelsim.tables.texts import column_texts

sentences = st.lists(st.sampled_from([*"bcdefgh", "not"]), min_size=2, unique=True).map(" ".join)


def topic(name, count):
    """Texts that share five words, and have a sixth of their own."""
    shared = " ".join(f"{name}{letter}" for letter in "vwxyz")
    return [f"{shared} {name}{n}" for n in range(count)]


def members(found, texts):
    return {frozenset(texts[row] for row in one.rows) for one in found.groups}


def test_the_largest_comes_first_with_its_most_central_text(model):
    texts = ["p q r s", "lone words", "b c d e f", "b c d e", "p q r s t", "b c d e g"]
    found = group(texts, model)
    assert found.labels == [1, 2, 0, 0, 1, 0]
    assert found.groups[0] == Group(3, (2, 3, 5), "b c d e")


@pytest.mark.parametrize("exact_rows", [10**6, 0])
def test_a_topic_with_many_more_texts_than_links_stays_whole(model, monkeypatch, exact_rows):
    monkeypatch.setattr(nearest, "EXACT_ROWS", exact_rows)
    monkeypatch.setattr(nearest, "_CELL_ROWS", 16)
    topics = [topic("k", 400), topic("m", 60), topic("n", 3)]
    texts = [text for one in topics for text in one]
    assert members(group(texts, model), texts) == set(map(frozenset, topics))


def test_copies_and_order_numbers_are_encoded_once_and_counted_each(model):
    texts = ["b c d", *(f"p q order {number}" for number in range(48210, 48260)), "B  c d", "12345"]
    assert [one.size for one in group(texts, model).groups] == [50, 2, 1]
    assert len(model.encoded) == 3


def test_a_higher_threshold_gives_tighter_groups(model):
    texts = ["b c d e f g", "b c d e f g h", "b c d x y z", "b c d x y z w"]
    assert group(texts[::2], model).labels == [0, 0]
    assert group(texts, model, threshold=0.8).labels == [0, 0, 1, 1]


def test_another_threshold_repeats_no_work(make_model):
    texts, model = ["b c d e f g", "b c d e f g h", "b c d x y z", "b c d x y z w"], make_model()
    grouper = Grouper(texts, model)
    for threshold in (0.3, 0.8, 0.3):
        assert grouper.at(threshold) == group(texts, make_model(), threshold=threshold)
    assert model.encoded == texts and len(set(model.compared)) == len(model.compared) > 0


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(sentences, max_size=15))
def test_each_text_is_in_one_group_and_the_result_repeats(make_model, texts):
    found = group(texts, make_model())
    assert sorted(row for one in found.groups for row in one.rows) == list(range(len(texts)))
    sizes = [one.size for one in found.groups]
    assert sizes == sorted(sizes, reverse=True)
    for label, one in enumerate(found.groups):
        assert {found.labels[row] for row in one.rows} == {label} and one.size == len(one.rows)
        assert one.example in [texts[row] for row in one.rows]
    assert found == group(texts, make_model())


def test_refusals(make_model):
    with pytest.raises(InputError, match="group needs a verdict"):
        group(["a"], make_model(has_verdict=False))
    with pytest.raises(InputError, match="at most 1, not 4"):
        group(["a"], make_model(), threshold=4)
    with pytest.raises(InputError, match=r"texts\[1\] is empty"):
        group(["a", " "], make_model())


def test_an_empty_row_stays_and_gets_no_group(model, table):
    source = table("text group", ["x y", 1], ["", 2], ["b c", 3], ["B C", 4])
    with pytest.warns(SkelsimWarning, match="empty text"):
        texts = column_texts(source, 0)
    marked = with_groups(source, texts, group(filter(None, texts), model))
    assert marked.columns == ["text", "input_group", "group", "group_size", "group_example"]
    added = [row.cells[2:] for row in marked]
    assert added == [[2, 1, "x y"], [None] * 3, [1, 2, "b c"], [1, 2, "b c"]]


@pytest.mark.parametrize(
    ("some", "others"),
    [
        (
            ["Turn on the lights.", "Please turn on the lights.", "Turn the kitchen lights on."],
            ["Turn off the lights.", "Please turn off the lights.", "Turn the kitchen lights off."],
        ),
        (
            ["The printer is working.", "The printer is working now."],
            ["The printer is not working.", "My printer is not working."],
        ),
        (
            [
                "I want to keep my subscription",
                "Please keep my subscription active",
                "Don't cancel my subscription",
            ],
            [
                "I want to end my subscription",
                "Cancel my subscription",
                "Please terminate my subscription",
            ],
        ),
        (["The tenant sued the landlord."], ["The landlord sued the tenant."]),
    ],
)
def test_base_keeps_opposites_apart(base, some, others):
    texts = [*some, *others]
    assert members(group(texts, base), texts) == {frozenset(some), frozenset(others)}

import datetime
import pickle
import random
import shutil

import numpy as np
import pytest

from skelsim import Index, SkelsimWarning
from skelsim.errors import InputError, StorageError
from skelsim.jobs.search.options import SearchOptions
from skelsim.jobs.search.table import search_table

TEXTS = ["the door is not locked", "cats purr", "the door is locked now", "the door is red"]


def rows(matches):
    return [match.row for match in matches]


def test_the_model_and_not_the_cosine_orders_the_matches(model):
    matches = Index.build(TEXTS, model).search("the door is locked", k=3)
    assert [(m.row, m.score, m.verdict) for m in matches] == [
        (2, 4, "same"),
        (3, 3, "same"),
        (0, 0, "different"),
    ]
    assert (matches[2].text, matches[2].reasons[0].b) == (TEXTS[0], "not")


def test_no_match_comes_with_the_nearest_rejected_row(model):
    index = Index.build(TEXTS, model)
    matches = index.search("cats sleep", same_only=True)
    assert matches == []
    assert (matches.rejected.row, str(matches.rejected.reasons[0])) == (1, "content: sleep → purr")
    assert rows(index.search("the door is locked", same_only=True)) == [2, 3]
    assert rows(index.search("the door is locked", threshold=0.7)) == [2]


def test_only_the_shortlist_is_rescored_and_copies_share_a_place(model):
    texts = ["a b c not"] * 30 + [f"x{n} y{n}" for n in range(200)] + ["a b c d"]
    assert rows(Index.build(texts, model).search("a b c", k=1)) == [230]
    assert len(set(model.compared)) == 12


def test_an_empty_index_has_no_matches(model, tmp_path):
    Index.build([], model).save(tmp_path)
    assert Index.load(tmp_path, model).search("a") == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.search(" "), "the query is empty"),
        (lambda index: index.search("a", k=0), "k must be 1 or more"),
        (lambda index: index.search("a", threshold=4), "at most 1, not 4"),
        (lambda index: index.add(["a", None]), r"texts\[1\] is missing"),
        (lambda index: index.delete([0, 4]), "no row 4"),
        (lambda index: index.delete([-1]), "no row -1"),
        (lambda index: index.delete([True, False]), "no row True"),
        (lambda index: index.search("a", where={"team": 1}), 'no column "team"'),
        (lambda index: index.search("a", where="team=1"), "where must be a dict"),
        (lambda index: index.add(["a"], fields=[]), "one dict for each"),
    ],
)
def test_a_bad_call_changes_nothing(model, call, message):
    index = Index.build(TEXTS, model)
    with pytest.raises(InputError, match=message):
        call(index)
    assert len(index) == 4


def test_same_only_needs_a_verdict(make_model):
    index = Index.build(TEXTS, make_model(has_verdict=False))
    assert index.search("cats purr")[0].verdict is None
    with pytest.raises(InputError, match="needs a verdict"):
        index.search("cats purr", same_only=True)


def test_rows_survive_adding_saving_and_copying(make_model, tmp_path):
    texts = [f"é{n} \n b{n}" for n in range(80)]
    index = Index(make_model())
    for start in range(0, 70, 10):
        index.add(texts[start : start + 10])
        index.save(tmp_path / "first")
    index.add(texts[70:])
    assert rows(index.search(texts[75], k=1)) == [75]
    index.save(tmp_path / "copy")
    for name, count in (("first", 70), ("copy", 80)):
        loaded = Index.load(tmp_path / name, make_model())
        assert (len(loaded), loaded.model.encoded) == (count, [])
        found = [loaded.search(text, k=1)[0] for text in texts[:count]]
        assert [(match.row, match.text) for match in found] == list(enumerate(texts[:count]))


def test_fields_are_kept(model, tmp_path):
    fields = {"id": "007", "n": np.int64(3), "day": datetime.date(2024, 5, 1), "tags": ["x"]}
    Index.build(["a"], model, fields=[fields]).save(tmp_path)
    (match,) = Index.load(tmp_path, model).search("a")
    assert match.fields == {"id": "007", "n": 3, "day": "2024-05-01", "tags": ["x"]}


def test_another_model_encodes_it_anew_once_and_says_so(make_model, tmp_path):
    Index.build(TEXTS, make_model(), fields=[{"n": n} for n in range(4)]).save(tmp_path)
    newer = make_model("overlap-2")
    encode = newer.encode
    newer.encode = lambda texts: encode(texts)[:, ::2] * 2**0.5
    with pytest.warns(SkelsimWarning, match=r"overlap-1.*overlap-2.*4 rows anew"):
        Index.load(tmp_path, newer)
    index = Index.load(tmp_path, newer)
    assert newer.encoded == TEXTS
    assert index.search("cats purr", k=1, shortlist=1)[0].fields == {"n": 1}


def test_a_row_added_during_the_encoding_anew_is_not_lost(make_model, tmp_path):
    writer = Index.build(["a"], make_model())
    writer.save(tmp_path)
    newer = make_model("overlap-2")
    encode = newer.encode

    def interrupted(texts):
        if len(writer) == 1:
            writer.add(["b"])
            writer.save(tmp_path)
        return encode(texts)

    newer.encode = interrupted
    with pytest.warns(SkelsimWarning):
        assert len(Index.load(tmp_path, newer)) == 2


def test_a_missing_model_is_named(model, tmp_path):
    Index.build(TEXTS, model).save(tmp_path)
    with pytest.raises(StorageError, match=r'needs its model.*no model "overlap"'):
        Index.load(tmp_path)


def test_one_table_is_matched_against_another(model, table):
    index = Index(model)
    with pytest.warns(SkelsimWarning, match="1 row has an empty text"):
        index.add_table(table("text row", ["", "r1"], ["a b c", "r2"], ["x y z", "r3"]))
        queries = table("query", ["a b"], [""], ["x"])
        joined = search_table(queries, index, SearchOptions(same_only=True))
    assert " ".join(joined.columns) == (
        "query match_row match_text match_input_row score same verdict reasons "
        "rejected_row rejected_text"
    )
    hit, empty, miss = (row.cells for row in joined)
    assert (hit[:4], hit[6:]) == (["a b", 2, "a b c", "r2"], ["same", "", None, None])
    assert empty == ["", *[None] * 9]
    assert miss[:4] == ["x", None, None, None]
    assert miss[6:] == ["different", "content: ∅ → y z", 3, "x y z"]


def test_base_ranks_a_paraphrase_above_the_negated_copy(base):
    texts = ["The parcel has not arrived.", "It rains.", "The package has arrived."]
    index = Index.build(texts, base)
    assert rows(index.search("The parcel has arrived.")) == [2, 0, 1]
    assert rows(index.search("The parcel has arrived.", same_only=True)) == [2]


@pytest.mark.parametrize("rough_rows", [10_000, 10])
def test_any_number_of_copies_leaves_room_for_the_true_match(
    model, tmp_path, monkeypatch, rough_rows
):
    monkeypatch.setattr("skelsim.jobs.search.contents.ROUGH_ROWS", rough_rows)
    index = Index.build([*["a b c not"] * 1000, "a b c d"], model)
    index.save(tmp_path)
    assert rows(index.search("a b c", same_only=True)) == [1000]
    assert len(model.compared) <= 6
    assert len(index.search("a b c not", k=30, same_only=True)) == 30


def test_a_pickle_holds_saved_and_added_rows_without_the_folder(base, tmp_path):
    index = Index.build(TEXTS, base, fields=[{"n": n} for n in range(4)])
    index.save(tmp_path / "first")
    index.add(["dogs bark"])
    pickled = pickle.dumps(index)
    shutil.rmtree(tmp_path / "first")
    copy = pickle.loads(pickled)
    assert copy.search("cats purr", k=1)[0].fields == {"n": 1}
    assert rows(copy.search("dogs bark", k=1)) == [4]
    copy.save(tmp_path / "second")
    assert len(Index.load(tmp_path / "second", base)) == 5


def test_a_pickle_with_read_only_buffers_can_be_changed_and_saved(base, tmp_path):
    index, buffers = Index.build(TEXTS, base), []
    index.save(tmp_path / "first")
    pickled = pickle.dumps(index, 5, buffer_callback=buffers.append)
    copy = pickle.loads(pickled, buffers=map(bytes, buffers))
    copy.delete(1)
    copy.save(tmp_path / "second")
    assert [record.row for record in Index.load(tmp_path / "second", base).records()] == [0, 2, 3]


@pytest.mark.parametrize("match", [None, "loose"])
def test_where_finds_its_rows_however_many_others_are_nearer(base, monkeypatch, match):
    monkeypatch.setattr("skelsim.jobs.search.contents.ROUGH_ROWS", 10)
    texts = [*[f"Where is parcel {n}?" for n in range(900)], "Where is my package?"]
    fields = [*[{"tenant": "ACME", "n": 1}] * 900, {"tenant": "acme", "n": 1}]
    index = Index.build(texts, base, fields=fields)

    def found(**where):
        least = 0 if match else None
        return rows(index.search("Where is parcel 7?", where=where, match=match, threshold=least))

    assert found(tenant="acme") == found(Tenant="acme", n="1") == [900]
    assert found(tenant="acme", n=2) == found(tenant="other") == found(tenant=None) == []
    index.add(["Where is parcel 7?"], fields=[{"tenant": "acme"}])
    assert found(tenant="acme") == [901, 900]


def test_another_spelling_of_a_column_can_not_lift_its_condition(model):
    index = Index.build(["a", "b"], model, fields=[{"tenant": "acme"}, {"tenant": "other"}])
    with pytest.raises(InputError, match="one column twice"):
        index.search("b", where={"tenant": "acme", "Tenant ": "other"})


@pytest.mark.filterwarnings("ignore:the index")
@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_changes_leaves_the_rows_that_a_dict_would(make_model, tmp_path, seed):
    chance, model = random.Random(seed), make_model()
    index, folder, kept, total = Index(model), tmp_path / "first", {}, 0
    for step in range(60):
        action = chance.choice(["add", "add", "delete", "save", "copy", "load", "pickle"])
        if action == "add":
            kept |= {row: f"word{row}x" for row in range(total, total + 3)}
            index.add([kept[row] for row in range(total, total + 3)])
            total += 3
        elif action == "delete" and total:
            index.delete(gone := chance.sample(range(total), 2))
            kept = {row: text for row, text in kept.items() if row not in gone}
        elif action == "pickle":
            index = pickle.loads(pickle.dumps(index))
        else:
            index.save(folder := tmp_path / str(step) if action == "copy" else folder)
            (lines,) = folder.glob("*.rows")
            assert lines.read_text().count("word") == len(kept)
            if action == "load":
                index = Index.load(folder, make_model(chance.choice(["overlap-1", "overlap-2"])))
        assert len(index) == len(kept)
        assert {record.row: record.text for record in index.records()} == kept
        assert {match.row: match.text for match in index.search("word", k=200)} == kept

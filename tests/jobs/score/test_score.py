import gc
import tracemalloc

import pytest

import skelsim
from skelsim.errors import InputError, SkelsimWarning
from skelsim.jobs.run import Run
from skelsim.jobs.score.table import score_table
from skelsim.model.batching import batches
from skelsim.tables import Row, Table


def test_every_row_and_column_comes_back_with_the_results(model, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("id;score;text_a;text_b\n007;=1+1;a b c;a b\n008;;a b;a c\n")
    skelsim.score_file(source, output, model, raw_csv=True)
    assert output.read_text("utf-8").splitlines() == [
        "id,input_score,text_a,text_b,score,same,verdict,reasons",
        "007,=1+1,a b c,a b,3.3333,0.666667,same,",
        "008,,a b,a c,1.6667,0.333333,different,content: b → c",
    ]


def test_score_file_takes_a_models_name_column_numbers_and_how_to_read(tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("7,The café is open,The café is open\n", "cp850")
    skelsim.score_file(source, output, "base", a=2, b=3, encoding="cp850", header=False)
    row = output.read_text("utf-8-sig").splitlines()[1]
    assert row.startswith("7,The café is open,The café is open,5")


def test_empty_texts_keep_their_rows_under_one_warning(model, table):
    rows = ["a", "a"], ["", "a"], ["a", None], ["\u200b ", "a"], ["a", "b"]
    with pytest.warns(SkelsimWarning, match="3 rows have an empty text.*row 3") as caught:
        scored = list(score_table(table("text_a text_b", *rows), model))
    assert len(caught) == 1
    assert [row.cells[2] for row in scored] == [5, None, None, None, 0]


def test_a_long_text_is_refused_before_any_pair_is_scored(model, table):
    source = table("text_a text_b", ["a", "x" * 20_000], ["a", "x" * 20_001])
    with pytest.raises(InputError, match=r"row 3: text_b has 20,001 characters.*20,000"):
        score_table(source, model)
    assert not model.compared


def test_a_model_with_no_verdict_leaves_its_columns_empty(make_model, table):
    (row,) = score_table(table("text_a text_b", ["a b", "a"]), make_model(has_verdict=False))
    assert row.cells[2:] == [2.5, None, None, None]


def test_progress_counts_up_to_the_total(model, table):
    seen = []
    run = Run(progress=lambda *step: seen.append(step))
    list(score_table(table("text_a text_b", *[["a", "b"]] * 3), model, run=run))
    assert seen[-1] == ("scoring", 3, 3)


def test_long_texts_make_shorter_batches():
    assert [len(batch) for batch in batches([("a", "b")] * 1026)] == [1024, 2]
    assert [len(batch) for batch in batches([("a" * 20_000,) * 2] * 25)] == [10, 10, 5]


def test_three_times_the_rows_take_the_same_memory_and_stay_in_order(model):
    model.compare_many = lambda a, b: [skelsim.Comparison(int(n), None, None, (), ()) for n in a]

    def peak(count):
        def rows():
            return (Row(n, [str(n), "b" * 99 + str(n)]) for n in range(count))

        gc.collect()  # Empties the free lists, whose objects would not be traced.
        tracemalloc.start()
        try:
            scored = score_table(Table("in", ["text_a", "text_b"], count, rows), model)
            assert sum(row.cells[2] == n for n, row in enumerate(scored)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(19_500) < 1.2 * peak(6500)

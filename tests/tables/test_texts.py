import pytest

from skelsim.errors import InputError, SkelsimWarning
from skelsim.tables import LabelledPairs, read_labelled


def with_labels(*labels):
    return "text_a;text_b;label\n" + "".join(f"a;b;{label}\n" for label in labels)


@pytest.mark.parametrize(
    ("written", "labels", "binary"),
    [
        (["3,5", " 4 ", "3,800"], [3.5, 4, 3.8], False),
        (["１．５", "2e-1", "−1"], [1.5, 0.2, -1], False),
        (["0", "1.0"], [0, 1], True),
        (["TRUE", "No", "same", "Different"], [1, 0, 1, 0], True),
        (["Duplicate", "not_duplicate", "non-duplicate"], [1, 0, 0], True),
    ],
)
def test_labels_are_read_as_people_write_them(saved, written, labels, binary):
    pairs = read_labelled(saved(with_labels(*written)))
    assert (pairs.labels, pairs.binary, pairs.scale, pairs.ids) == (labels, binary, None, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_labels(), "has no rows"),
        (with_labels(1, ""), "row 3: label is empty"),
        (with_labels("high"), 'row 2: label is "high"'),
        (with_labels("NaN"), 'row 2: label is "NaN"'),
        (with_labels("1e999"), 'row 2: label is "1e999"'),
        (with_labels(3.5, "yes"), "row 3: .*other labels are grades"),
        (with_labels(950, "1,250"), r"row 3: .*may be 1\.250 or 1250"),
        (with_labels(1) + "\n;;\na; ;1\n", "row 5: text_b is empty"),
        (with_labels(1) + "a" * 20_001 + ";b;1\n", "row 3: text_a .* the limit is 20,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_data_is_refused_with_its_row(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_labelled(saved(content))


def test_rows_with_an_empty_text_are_left_out_and_counted(saved):
    with pytest.warns(SkelsimWarning, match="2 rows have an empty text.* row 5"):
        pairs = read_labelled(
            saved(with_labels(1) + "\n;;\na; ;1\n\u200b;b;\nc;d;0\n"), skip_empty=True
        )
    assert (pairs.texts_a, pairs.labels, pairs.rows) == (["a", "c"], [1, 0], [2, 7])
    with pytest.raises(InputError, match="no row with both texts"):
        read_labelled(saved(with_labels() + "a; ;1\n"), skip_empty=True)


def test_sick_has_ids_and_its_own_scale(saved):
    header = "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\r\n"
    pairs = read_labelled(saved(header + "4\tA cat \tA dog\t1\tNEUTRAL\r\n", "any.txt"))
    assert pairs == LabelledPairs(["A cat"], ["A dog"], [1], False, [2], ["4"], (1, 5))


def test_the_sts_benchmark_has_no_header_no_quoting_and_longer_rows(saved, grid):
    start = "main-news\theadlines\t2016\t0007"
    path = saved(f'{start}\t2.500\t"Stop, he said\t"Go"\n{start}\t0\tIt is 5"\tNo\tfrom\tto\n')
    assert read_labelled(path) == LabelledPairs(
        ['"Stop, he said', 'It is 5"'], ['"Go"', "No"], [2.5, 0], False, [1, 2], None, (0, 5)
    )
    assert ",".join(grid(path)[0]) == "genre,file,year,id,score,sentence1,sentence2,source1,source2"


def test_semeval_scores_come_from_the_file_beside_the_pairs(saved):
    path = saved("cat\tdog\ncow\tox\n", "STS.input.MSRvid.txt")
    saved("1.250\n4.000\n", "STS.gs.MSRvid.txt")
    assert read_labelled(path) == LabelledPairs(
        ["cat", "cow"], ["dog", "ox"], [1.25, 4], False, [1, 2], None, (0, 5)
    )
    saved("1.250\n", "STS.gs.MSRvid.txt")
    with pytest.raises(InputError, match="same line"):
        read_labelled(path)


def test_an_invisible_text_is_refused_as_an_empty_one(saved):
    with pytest.raises(InputError, match="row 3: text_b is empty"):
        read_labelled(saved("text_a,text_b,label\na,b,1\na,\u200b,0\n"))

import pytest

from skelsim.errors import SkelsimWarning

pytestmark = pytest.mark.filterwarnings("error::skelsim.errors.SkelsimWarning")

WRITTEN = [
    ['"text_a"', '"text_b"', '"n"'],
    ['"1"', r'"He said \"no\", twice"', r'"See C:\temp"', "4.5"],
    ['"b 2"', '"It rains;\nit pours"', r'"\"Wet\" it is"', "NA"],
]
TABLE = [
    ["", "text_a", "text_b", "n"],
    ["1", 'He said "no", twice', r"See C:\temp", "4.5"],
    ["b 2", "It rains;\nit pours", '"Wet" it is', "NA"],
]


def joined(separator, rows):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a"])
@pytest.mark.parametrize("separator", " \t,;")
def test_the_names_go_over_their_own_columns(saved, grid, separator, name):
    assert grid(saved(joined(separator, WRITTEN), name)) == TABLE


def test_without_row_names_spaces_still_separate(saved, grid):
    rows = [row[-3:] for row in WRITTEN]
    assert grid(saved(joined(" ", rows), "a.txt")) == [row[1:] for row in TABLE]


def test_without_quotes_row_numbers_are_found_with_a_warning(saved, grid):
    with pytest.warns(SkelsimWarning, match="the first column is row names"):
        found = grid(saved("text_a\ttext_b\n1\tIt rains.\tIt pours.\n4\tcat\tdog\n", "a.tsv"))
    assert found == [["", "text_a", "text_b"], ["1", "It rains.", "It pours."], ["4", "cat", "dog"]]


@pytest.mark.parametrize(
    "content", ["id,text\n1,Well,it works\n2,Oh no,it fails\n", "text_a,text_b\ncat,dog,1\n"]
)
def test_an_extra_cell_in_each_row_need_not_be_a_row_name(saved, grid, content):
    with pytest.warns(SkelsimWarning, match="more cells than the header"):
        assert grid(saved(content))[0][2] == "column3"


def test_a_backslash_that_ends_a_cell_of_standard_csv_stays(saved, grid):
    assert grid(saved('"folder","text"\n"C:\\","a"\n')) == [["folder", "text"], ["C:\\", "a"]]

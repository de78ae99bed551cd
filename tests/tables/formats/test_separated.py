import gzip

import pytest

from skelsim.errors import InputError, SkelsimWarning
from skelsim.tables import open_table

pytestmark = pytest.mark.filterwarnings("error::skelsim.errors.SkelsimWarning")

CSV = 'id,text_a,text_b\n007,"Café, £5",She’s in\n008,"He said ""no""",No\n'
ROWS = [["id", "text_a", "text_b"], ["007", "Café, £5", "She’s in"], ["008", 'He said "no"', "No"]]


def joined(separator, rows=ROWS):
    return "".join(separator.join(row) + "\n" for row in rows)


SAVED_AS = {
    "plain": CSV,
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "no last line end": CSV.rstrip(),
    "blank lines": "\n" + CSV.replace("\n", "\n  \n\n"),
    "bare separators below": CSV + ",,\n,,\n",
    "separator after each row": CSV.replace("\n", ",\n"),
    "semicolons": joined(";"),
    "tabs": joined("\t"),
    "bars": joined("|"),
    "sep line": "sep=^\r\n" + joined("^"),
    "spaces": 'id, text_a, text_b\n007, "Café, £5", She’s in\n008, "He said ""no""", No\n',
    "gzip": gzip.compress(CSV.encode()),
    "utf-16-be": ("\ufeff" + CSV).encode("utf-16-be"),
    **{name: CSV.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32")},
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_is_the_same_however_it_was_saved(saved, grid, way):
    assert grid(saved(SAVED_AS[way])) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_first_accent_may_come_late(saved, grid, encoding):
    content = "id,text\n" + "1,plain words\n" * 9000 + "2,Zoë’s café\n"
    assert grid(saved(content.encode(encoding)))[-1] == ["2", "Zoë’s café"]


@pytest.mark.parametrize(
    "text", ["é" * 40_000, "x" + "é" * 40_000, "日本語" * 30_000, "\x1b[1m½¿§"]
)
def test_utf8_is_never_taken_for_a_code_page(saved, grid, text):
    assert grid(saved(f"id,text\n1,{text}\n"))[1] == ["1", text]


@pytest.mark.parametrize("english_rows", [0, 9000])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Parcel for Dvořák is late", "cp1250"),
        ("Refund to Łukasz", "cp1250"),
        ("“Fine” – it costs £5", "cp1252"),
        ("Martín’s café", "mac_roman"),
        ("Привет", "cp1251"),
        ("北京", "gbk"),
    ],
)
def test_a_code_page_is_refused_until_it_is_named(saved, grid, text, encoding, english_rows):
    content = "id,text\n" + "1,plain words\n" * english_rows + f"2,{text}\n"
    path = saved(content.encode(encoding))
    with pytest.raises(InputError, match="give --encoding cp1252; if not, name its own"):
        open_table(path)
    assert grid(path, encoding=encoding)[-1] == ["2", text]


def test_the_refusal_shows_how_the_likeliest_code_page_would_read(saved):
    with pytest.raises(InputError, match='If "id,text 1,In a café" reads right'):
        open_table(saved("id,text\n1,In a café\n".encode("cp1252")))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_naming_windows_1252_for_one_file_spoils_no_other(saved, grid, encoding):
    assert grid(saved(CSV.encode(encoding)), encoding="Windows-1252") == ROWS


def test_an_unknown_encoding_is_refused(saved):
    with pytest.raises(InputError, match='no encoding "undefined"'):  # a codec that always fails
        open_table(saved("text\na\n"), encoding="undefined")
    with pytest.raises(InputError, match='no encoding "klingon"'):
        open_table(saved(CSV), encoding="klingon")


@pytest.mark.parametrize(
    "above",
    ["Report\n", "Questions\n", "Report,,\n,,\n", "By,Sales\nOn,2024-01-31\n\n", ",Texts,\n"],
)
def test_rows_above_the_header_are_left_out_with_a_warning(saved, grid, above):
    with pytest.warns(SkelsimWarning, match="rows above it are left out"):
        assert grid(saved(above + CSV)) == ROWS


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("Questions\n", [["subject", "body"], ["Login", "I can't log in"]]),
        ("# From: help desk\n", [["question"], ["How do I log in?"]]),
        ("Export of May\n\n", [["text"], ["I can't log in"]]),
    ],
)
def test_a_title_is_found_above_any_names(saved, grid, title, rows):
    with pytest.warns(SkelsimWarning, match="rows above it are left out"):
        assert grid(saved(title + joined(",", rows))) == rows


@pytest.mark.parametrize(
    "rows",
    [
        [["The cat sat down.", "A cat sat."], ["It rains.", "It pours."]],
        [["cat", "kitten", "4.5"], ["dog", "car", "0"]],
        [["cat", "kitten", "yes"], ["dog", "car", "no"]],
        [["T-1", "The printer is broken"], ["T-2", "No sound"]],
        [["How do I log in?"], ["Where is my card?"]],
    ],
)
def test_a_first_row_of_data_is_not_lost(saved, grid, rows):
    with pytest.warns(SkelsimWarning, match="no header"):
        columns, *found = grid(saved(joined(",", rows)))
    assert (columns[0], found) == ("column1", rows)


@pytest.mark.parametrize(
    "rows",
    [
        [["", "first", "second"], ["0", "cat", "dog"]],
        [["0", "1"], ["The cat sat.", "It rains."]],
        [["x1", "x2", "y"], ["cat", "dog", "1"]],
        [["Timestamp", "What did you think of it?"], ["2024-01-31 10:00", "It was good."]],
        [["note", "note", ""], ["a", "b", "c"]],
    ],
)
def test_unusual_headers_are_headers(saved, grid, rows):
    assert grid(saved(joined(",", rows))) == rows


def test_a_first_row_that_may_be_either_is_reported_and_can_be_overruled(saved, grid):
    path = saved("reset password\nchange address\n")
    with pytest.warns(SkelsimWarning, match="--no-header"):
        assert grid(path) == [["reset password"], ["change address"]]
    assert grid(path, header=False) == [["column1"], ["reset password"], ["change address"]]


PROSE = ["Well, it works.", "Yes, 1,200 do; some don't.", '"Fine", he said.', "", "Oh, no."]


@pytest.mark.parametrize(("name", "top"), [("a.txt", ""), ("a", ""), ("a.csv", "text\n")])
def test_commas_in_prose_are_not_separators(saved, grid, name, top):
    found = grid(saved(top + "\n".join(PROSE) + "\n\n", name))
    assert found == [["text"], *([line] for line in PROSE)]


def test_lines_keep_their_quotes_and_a_rare_tab(saved, grid):
    lines = ['"Hello"', "a,b\tc", "text"]
    assert grid(saved("\n".join(lines), "a.txt"))[1:] == [[line] for line in lines]


def test_a_txt_file_with_tabs_throughout_is_a_table(saved, grid):
    assert grid(saved(joined("\t").encode("utf-16"), "a.txt")) == ROWS


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_quoted_line_break_is_kept_and_counts_as_one_row(saved, separator):
    path = saved(joined(separator, [["id", "text"], ["1", '"a\r\n\r\nb"'], ["2", "c"]]))
    with open_table(path) as table:
        assert list(table) == [(2, ["1", "a\r\n\r\nb"]), (3, ["2", "c"])]


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("last", [["3", "e", "f"], ["3", "e", 'a 5"'], ["3", '"e" it is', "f"]])
def test_a_stray_quote_merges_no_rows(saved, grid, separator, last):
    rows = [ROWS[0], ["1", '"Stop', "b"], ["2", "c", "d"], last]
    assert grid(saved(joined(separator, rows))) == rows


def test_a_stray_quote_leaves_good_quoting_alone(saved, grid):
    found = grid(saved('id,text,note\n1,"a, b","oops\n2,"c\nd",e\n'))
    assert found[1:] == [["1", "a, b", '"oops'], ["2", "c\nd", "e"]]


def test_two_stray_quotes_that_make_valid_csv_are_reported(saved, grid):
    with pytest.warns(SkelsimWarning, match="row 2 has a quoted text of several lines"):
        grid(saved('id,text,n\n1,"Stop,4\n2,a 5",3\n'))


def test_in_a_tsv_without_quoting_all_quotes_are_text(saved, grid):
    rows = [["id", "text"], ["1", '"Hello"'], ["2", '"Stop'], ["3", 'a 5"']]
    assert grid(saved(joined("\t", rows), "a.tsv")) == rows


def test_a_long_row_far_down_gets_columns_and_short_rows_are_filled(saved, grid):
    with pytest.warns(SkelsimWarning, match="row 503 is the first with more cells"):
        found = grid(saved("id,text\n" + "1,a\n" * 500 + "2\n3,b,c\n"))
    assert found[0] == ["id", "text", "column3"]
    assert found[-2:] == [["2", "", ""], ["3", "b", "c"]]


def test_a_row_of_empty_cells_keeps_its_place(saved, grid):
    assert grid(saved("text_a,text_b\na,b\n,\nc,d\n"))[1:] == [["a", "b"], ["", ""], ["c", "d"]]


def test_a_very_long_cell_is_read_whole(saved, grid):
    assert grid(saved(f'id,text\n1,"{"a, " * 100_000}"\n'))[1][1] == "a, " * 100_000


@pytest.mark.parametrize(
    "rows",
    [
        [["", "kind", "body"], ["0", "question", "Lift stuck"], ["1", "bug", "No sound"]],
        [
            ["Key", "Type", "Resolution", "Summary"],
            ["A-1", "Bug", "Fixed", "The printer is on fire"],
            ["A-2", "Question", "Duplicate", "No sound"],
        ],
    ],
)
def test_a_row_whose_values_are_known_names_is_no_header(saved, grid, rows):
    assert grid(saved(joined(",", rows))) == rows

import pytest

from skelsim.errors import InputError
from skelsim.tables import label_column, open_table, pair_columns, text_column


@pytest.fixture
def table(saved):
    return lambda header, row: open_table(saved(f"{header}\n{row}\n"), header=True)


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("Text B,TEXT_A,note,remark", "cat,dog,some words,more words", (1, 0)),
        ("id,qid1,qid2,question1,question2", "1,2,3,a,b", (3, 4)),
        ("n,date,old,new,state", "1,31 Jan 2024,the cat,the dog,open", (2, 3)),
        ("source,target,mine,theirs", "en,en,the cat,the dog", (2, 3)),
        ("note,source,target", "some words,the cat,the dog", (1, 2)),
        ("user_id,one,other", "abc,cat,dog", (1, 2)),
        ("old,new,verdict,reasons", "the cat,the dog,different,entity: cat → dog", (0, 1)),
    ],
)
def test_an_obvious_pair_needs_no_flag(table, header, row, expected):
    assert pair_columns(table(header, row)) == expected


def test_columns_are_chosen_by_name_or_number(table):
    three = table("Old text,new,other", "the cat,the dog,the cow")
    assert pair_columns(three, "old_text", "3") == (0, 2)
    assert pair_columns(table("text_a,text_b", "a,b"), a="text_b") == (1, 0)


def test_an_obvious_text_or_label_needs_no_flag(table):
    assert text_column(table("note,Text", "some words,cat")) == 1
    assert text_column(table("n,state,body", "1,open,It is broken")) == 2
    assert label_column(table("score,input_score", "1,2")) == 1
    assert label_column(table("pair_id,text,rating", "1,the cat,4")) == 2


@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (pair_columns, "Its columns are: id, subject, body, body. Choose two with -a and -b."),
        (text_column, "no obvious text column.*-c"),
        (label_column, "no obvious label column.*--label"),
        (lambda table: text_column(table, "Title"), 'no column "Title".*subject.*-c'),
        (lambda table: pair_columns(table, "subject", "5"), 'no column "5".*-b'),
        (lambda table: text_column(table, "body"), '2 columns "body".*-c 3 or -c 4'),
    ],
)
def test_otherwise_the_message_lists_the_columns_and_names_the_flag(table, choose, message):
    with pytest.raises(InputError, match=message):
        choose(table("id,subject,body,body", "1,the cat,the dog,the cow"))


def test_an_id_and_a_text_are_no_pair(table):
    with pytest.raises(InputError, match="no obvious pair"):
        pair_columns(table("ref,body", "T-1,the cat"))


def test_a_column_is_not_compared_with_itself(table):
    # "1" is the second column's name, and "2" is its number.
    with pytest.raises(InputError, match='column "1" compared with itself'):
        pair_columns(table("0,1", "the cat,the dog"), "1", "2")

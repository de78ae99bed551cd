import pytest

from skelsim.tables.grid import header_position

ROWS = [
    ["1", "The printer on this floor is jammed", "Sam"],
    ["2", "My badge will not scan.", "Ann"],
]


@pytest.mark.parametrize(
    "titles",
    [
        [["Support desk", "Weekly export"]],
        [["Exported on", "2024-05-01", ""], ["Exported by", "Sam Lee", ""]],
    ],
)
def test_a_title_of_two_cells_is_not_the_header(titles):
    assert header_position([*titles, ["Ticket", "Subject", "Owner"], *ROWS]) == len(titles)


@pytest.mark.parametrize("rows", [ROWS, [["Ann", "Paris", "late"], ["Sam", "Rome", "early"]]])
def test_a_header_that_leaves_a_column_unnamed_is_no_title(rows):
    assert header_position([["Ticket", "Subject"], *rows]) == 0

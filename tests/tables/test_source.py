import codecs

import pytest

from skelsim.errors import InputError
from skelsim.tables import open_table, write_table

LINES = {"a.csv": "1,Some words\n", "a.jsonl": '{"text": "Some words"}\n'}


def append(path):
    with path.open("a") as file:
        file.write(LINES[path.name] + '{"half a li')


def shorten(path):
    path.write_text(LINES[path.name] * 2)


def replace(path):
    other = path.with_name("other")
    other.write_text(path.read_text().replace("Some", "More"))
    other.replace(path)


@pytest.mark.parametrize("name", LINES)
@pytest.mark.parametrize("change", [append, shorten, replace, lambda path: path.unlink()])
@pytest.mark.parametrize("rows_before", [0, 2, 3])
def test_a_file_that_changes_is_refused_and_nothing_is_written(saved, name, change, rows_before):
    path = saved(LINES[name] * 3, name)
    target = path.with_name("out.csv")
    with (
        open_table(path, header=False) as table,
        pytest.raises(InputError, match=f"{name} was changed or replaced"),
        write_table(target, table.columns) as out,
    ):
        rows = iter(table)
        out.write(next(rows).cells for _ in range(rows_before))
        change(path)
        out.write(row.cells for row in rows)
    assert not target.exists()


def test_a_folders_part_is_watched_too(saved, tmp_path):
    path = saved("id,text\n1,a\n", "a.csv")
    with open_table(tmp_path) as table, pytest.raises(InputError, match="was changed"):
        append(path)
        list(table)


def test_a_file_is_searched_once_for_bytes_that_are_not_utf8(tmp_path, monkeypatch):
    searches, search = [], codecs.iterdecode
    monkeypatch.setattr(codecs, "iterdecode", lambda *given: searches.append(1) or search(*given))
    (path := tmp_path / "a.csv").write_text("id,text\n1,The café is open.\n", "utf-8")
    with open_table(path, encoding="cp1252") as table:
        assert [row.cells for row in table] == [["1", "The café is open."]]
    assert len(searches) == 1

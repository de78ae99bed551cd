import pytest

from skelsim.tables import open_table


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes exactly as given, and return the path."""

    def save(content, name="in.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def grid():
    """A file's column names, then its rows."""

    def read(path, **options):
        with open_table(path, **options) as table:
            rows = [row.cells for row in table]
            assert table.total == len(rows)
            return [table.columns, *rows]

    return read

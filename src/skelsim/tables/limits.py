"""How large a table may be. Past these, a file is refused before it fills the memory."""

from skelsim.errors import InputError

MAX_LINE = 16_000_000  # characters in a line or a cell
MAX_DOCUMENT = 200_000_000  # characters in a JSON or HTML file
MAX_COLUMNS = 16_384  # as in a spreadsheet
MAX_DEPTH = 100  # JSON's lists and objects, one inside another
# A sheet is held as a rectangle: one of more cells than this must be a tenth full.
MAX_SPARSE_CELLS = 5_000_000


def check_width(name: str, columns: int) -> None:
    """Refuse the table `name` if it has too many columns."""
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has over {MAX_COLUMNS:,} columns, the limit. Keep only those that you need."
        )

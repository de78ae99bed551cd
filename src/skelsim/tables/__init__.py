"""Users' files, in and out."""

from skelsim.tables.cells import cell_text
from skelsim.tables.choice import label_column, pair_columns, text_column
from skelsim.tables.names import with_added
from skelsim.tables.reading import open_table
from skelsim.tables.table import SAME, SCORE, Column, Row, Table
from skelsim.tables.texts import LabelledPairs, read_labelled
from skelsim.tables.writing import TableWriter, write_table

__all__ = [
    "SAME",
    "SCORE",
    "Column",
    "LabelledPairs",
    "Row",
    "Table",
    "TableWriter",
    "cell_text",
    "label_column",
    "open_table",
    "pair_columns",
    "read_labelled",
    "text_column",
    "with_added",
    "write_table",
]

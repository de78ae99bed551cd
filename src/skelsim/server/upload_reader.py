"""The program that reads one upload: `upload_reader.py FILE BYTES ROWS [SHEET]`.

It prints JSON: the columns, the rows as text and the warnings, or a status and a message.
"""

import json
import sys
import warnings
from pathlib import Path
from typing import Any

from skelsim.errors import SkelsimError, SkelsimWarning
from skelsim.tables import cell_text, open_table
from skelsim.tables.source import Source


def _read(path: Path, most: int, most_rows: int, sheet: str | None) -> dict[str, Any]:
    too_large = {"status": 413, "message": f"unpacked, the file is over {most:,} bytes, the limit."}
    with Source(path, path.name).bytes() as file:
        if len(file.read(most + 1)) > most:
            return too_large
    with warnings.catch_warnings(record=True) as caught, open_table(path, sheet=sheet) as table:
        if table.total > most_rows:
            said = f"the file has {table.total:,} rows; the limit is {most_rows:,}."
            return {"status": 413, "message": said}
        rows, size = [], sum(map(len, table.columns))
        for number, cells in table:
            texts = list(map(cell_text, cells))
            if (size := size + len(texts) + sum(map(len, texts))) > most:
                return too_large
            rows.append((number, texts))
    notes = [str(note.message) for note in caught if note.category is SkelsimWarning]
    return {"columns": table.columns, "rows": rows, "warnings": notes}


def _main(path: str, most: str, most_rows: str, sheet: str | None = None) -> None:
    if sys.platform == "linux":
        import resource

        memory = (1 << 29) + 32 * int(most)
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        answer = _read(Path(path), int(most), int(most_rows), sheet)
    except SkelsimError as error:
        answer = {"status": 400, "message": str(error)}
    sys.stdout.write(json.dumps(answer))


if __name__ == "__main__":
    _main(*sys.argv[1:])

"""`diff`: the command for two versions of a document."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import skelsim
from skelsim.cli import options
from skelsim.errors import InputError, require_extra
from skelsim.results import to_json
from skelsim.saving import whole_file


def diff(
    old: Annotated[str, Argument(metavar="OLD", help="A text, Markdown, HTML, docx or PDF file.")],
    new: Annotated[str, Argument(metavar="NEW", help="A later version of it.")],
    output: options.Output = None,
    as_json: options.Json = False,
    exit_code: Annotated[
        bool, Option("--exit-code", help="Exit with 3 if the meaning changed, or may have.")
    ] = False,
    threshold: Annotated[
        float, Option(help="The value of `same` from which an edit is reworded.")
    ] = 0.65,
    model: options.ModelName = "large",
    encoding: options.Encoding = None,
    threads: options.Threads = None,
) -> None:
    """Show the edits between two versions of a document, those that changed its meaning first.

    With -o, write a .docx redline, an .xlsx list, an .html report or .json.
    """
    from skelsim.documents import read_document
    from skelsim.jobs.diff.overview import summary

    suffix = Path(output or "").suffix.lower()
    if output and suffix not in (".docx", ".xlsx", ".html", ".htm", ".json"):
        raise InputError(f"can't write {output}. End its name in .docx, .xlsx, .html or .json.")
    if suffix == ".docx":
        require_extra("documents", "docx")
    # Opened first, so that one which can't be written is refused before the work.
    with whole_file(Path(output)) if output else nullcontext() as file, options.running() as run:
        versions = read_document(old, encoding=encoding), read_document(new, encoding=encoding)
        loaded = skelsim.load(model, threads=threads)
        result = skelsim.diff(*versions, loaded, threshold=threshold, run=run)
        writers = {
            ".docx": result.to_docx,
            ".xlsx": result.to_xlsx,
            ".json": lambda: to_json(result, indent=2).encode(),
        }
        write = writers.get(suffix, lambda: result.to_html(old, new).encode())
        if file:
            file.write(write())
    if as_json:
        options.print_json(result)
    elif output:
        print(summary(result.changes, result.unread))
    else:
        from skelsim.cli.drawing.diff import draw_diff

        draw_diff(result, old, new)
    if exit_code and result.changes_meaning:
        raise Exit(options.NEGATIVE_ANSWER)

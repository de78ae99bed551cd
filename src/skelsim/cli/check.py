"""`check`: the command for claims and their sources."""

import os
import sys
from typing import Annotated

from typer import Argument, Exit, Option

import skelsim
from skelsim.cli import files
from skelsim.cli.options import NEGATIVE_ANSWER, Json, ModelName, Threads, print_json
from skelsim.errors import InputError


def check(
    given: Annotated[
        str,
        Argument(
            metavar="FILE_OR_CLAIM",
            help="A table or a folder of them; with --source-file, a claim. - is standard input.",
        ),
    ],
    source_file: Annotated[
        str | None, Option(metavar="DOC", help="A text, Markdown, HTML, docx or PDF file.")
    ] = None,
    source: Annotated[
        str | None, Option(metavar="COL", help="The documents, or the answers to grade.")
    ] = None,
    claim: Annotated[
        str | None, Option(metavar="COL", help="The summaries, or the reference answers.")
    ] = None,
    question: Annotated[
        str | None,
        Option(metavar="COL", help="The questions; with --source-file, the question itself."),
    ] = None,
    output: files.Output = None,
    excel_safe: files.ExcelSafe = False,
    exit_code: Annotated[
        bool, Option("--exit-code", help="Exit with 3 unless every claim is supported.")
    ] = False,
    model: ModelName = "large",
    threads: Threads = None,
    as_json: Json = False,
    ray: files.Ray = None,
    sheet: files.Sheet = None,
    encoding: files.Encoding = None,
    header: files.Header = None,
) -> None:
    """Check whether sources support claims: a table's rows, or one claim against a document."""
    from skelsim.jobs.check.checking import checking_model

    if source_file is not None:
        for_tables = {"--source": source, "--claim": claim, "-o": output, "--ray": ray}
        _refuse_table_flags(for_tables | {"--sheet": sheet, "--header": header})
        document, claimed = _document(source_file, encoding), _claim(given)
        (result,) = skelsim.check(
            [document], [claimed], checking_model(model, threads), questions=question
        )
        _print_check(result, as_json)
        all_supported = result.verdict == "supported"
    else:
        from skelsim.jobs.check.table import check_table, claim_columns
        from skelsim.jobs.rows import save_table
        from skelsim.tables import open_table

        _refuse_a_document(given)
        with (
            open_table(given, sheet=sheet, encoding=encoding, header=header) as table,
            files.running(ray, bar=not files.streams_to_terminal(output)) as run,
        ):
            columns = claim_columns(table, source, claim, question)
            checked = check_table(table, columns, checking_model(model, threads), run)
            save_table(checked.table, output, json=as_json, excel_safe=excel_safe)
        supported = checked.verdicts["supported"]
        print(f"Supported: {supported:,} of {table.total:,} rows.", file=sys.stderr)
        all_supported = supported == table.total
    if exit_code and not all_supported:
        raise Exit(NEGATIVE_ANSWER)


def _refuse_table_flags(flags: dict[str, object]) -> None:
    for flag, value in flags.items():
        if value is not None:
            raise InputError(
                f"{flag} is for a table, and --source-file checks one claim. Leave one of them out."
            )


def _refuse_a_document(path: str) -> None:
    if path.lower().endswith((".docx", ".pdf")):
        raise InputError(
            f"{path} is a document, not a table. To check a claim against it, give: "
            f"--source-file {path} CLAIM"
        )


def _document(path: str, encoding: str | None) -> str:
    from skelsim.documents import read_document
    from skelsim.text.words import is_blank

    text = read_document(path, encoding=encoding).text
    if is_blank(text):
        raise InputError(f"{path} has no text.")
    return text


def _claim(argument: str) -> str:
    # Unlike Path.is_file, this takes a sentence that is too long for a file's name.
    if os.path.isfile(argument) and os.path.splitext(argument)[1]:  # noqa: PTH113, PTH122
        raise InputError(
            f"{argument} is a file, and with --source-file the argument is the claim itself. "
            f"To check the file's text, give: - < {argument}"
        )
    return files.given_text(argument)


def _print_check(result: "skelsim.Check", as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    from skelsim.cli.drawing.texts import draw_check

    draw_check(result)

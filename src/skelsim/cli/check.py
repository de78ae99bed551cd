"""`check`: the command for claims and their sources."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import skelsim
from skelsim import tables
from skelsim.cli import options
from skelsim.errors import InputError
from skelsim.saving import whole_file
from skelsim.text.terminal import printable


def check(
    given: Annotated[
        str,
        Argument(
            metavar="FILE_OR_CLAIM",
            help="A log, a table or a folder; with --source-file, a claim. - is standard input.",
        ),
    ],
    source_file: Annotated[
        str | None, Option(metavar="DOC", help="A text, JSON, Markdown, HTML, docx or PDF file.")
    ] = None,
    source: options.Source = None,
    claim: options.Claim = None,
    question: Annotated[
        str | None,
        Option(metavar="COL", help="The questions; with --source-file, the question itself."),
    ] = None,
    threshold: Annotated[
        float | None, Option(metavar="T", help="The least support that passes [default: 0.5].")
    ] = None,
    min_pass_rate: Annotated[
        float | None, Option(metavar="SHARE", help="Exit with 3 if fewer rows pass, such as 0.8.")
    ] = None,
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="Also write JUnit XML, a test for each row.")
    ] = None,
    output: options.Output = None,
    excel_safe: options.ExcelSafe = False,
    raw_csv: options.RawCsv = False,
    exit_code: Annotated[
        bool, Option("--exit-code", help="Exit with 3 unless every claim is supported.")
    ] = False,
    model: options.ModelName = "large",
    threads: options.Threads = None,
    as_json: options.Json = False,
    ray: options.Ray = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    header: options.Header = None,
) -> None:
    """Check whether sources support claims: a log's rows, or one claim against a document.

    With -o report.html, write a page with the worst rows first.
    """
    from skelsim.jobs.check.checking import checked_threshold, checking_model
    from skelsim.jobs.check.fields import Log
    from skelsim.jobs.check.logs import LogCheck

    threshold = checked_threshold(threshold)
    if min_pass_rate is not None and not 0 <= min_pass_rate <= 1:
        raise InputError(f"--min-pass-rate is a share from 0 to 1, not {min_pass_rate:g}.")
    if source_file is not None:
        from skelsim.cli.drawing.texts import draw_check
        from skelsim.documents import read_document
        from skelsim.text.words import is_blank

        for_tables = {"--source": source, "--claim": claim, "-o": output, "--junit": junit}
        for_files = {"--ray": ray, "--sheet": sheet, "--header": header}
        if flags := [flag for flag, value in (for_tables | for_files).items() if value is not None]:
            raise InputError(
                f"{flags[0]} is for a table, and --source-file checks one claim. Leave one out."
            )
        document = read_document(source_file, encoding=encoding)
        if is_blank(document.text):
            raise InputError(f"{source_file} has no text.")
        texts = [document], [_claim(given)]
        loaded = checking_model(model, threads)
        (result,) = skelsim.check(*texts, loaded, questions=question, threshold=threshold)
        show = options.print_json if as_json else draw_check
        show(result)
        pass_rate = float(result.verdict == "supported")
    elif given.lower().endswith((".docx", ".pdf")):
        raise InputError(
            f"{given} is a document, not a table. To check a claim against it, give: "
            f"--source-file {given} CLAIM"
        )
    else:
        with (
            tables.open_table(given, sheet=sheet, encoding=encoding, header=header) as table,
            options.running(ray, streams=output in (None, "-")) as run,
            # Opened first, so that one which can't be written is refused before the work.
            whole_file(junit) if junit else nullcontext() as xml,
        ):
            log = Log(table, source, claim, question)
            found = LogCheck(log, checking_model(model, threads), threshold, run, bool(junit))
            taken = ", ".join(f"{role}: {name}" for role, name in log.columns.items())
            print(printable(f"Checking {taken}"), file=sys.stderr)
            found.save(output, json=as_json, excel_safe=excel_safe, raw_csv=raw_csv)
            if xml:
                xml.write(found.report("junit.xml").encode())
        print(found.log, file=sys.stderr)
        pass_rate = found.log.pass_rate
    if pass_rate < max(exit_code, min_pass_rate or 0):
        raise Exit(options.NEGATIVE_ANSWER)


def _claim(argument: str) -> str:
    # Unlike Path.is_file, this takes a sentence that is too long for a file's name.
    if os.path.isfile(argument) and os.path.splitext(argument)[1]:  # noqa: PTH113, PTH122
        raise InputError(
            f"{argument} is a file, and with --source-file the argument is the claim itself. "
            f"To check the file's text, give: - < {argument}"
        )
    return options.given_text(argument)

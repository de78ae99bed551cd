import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import lxml.html
import pytest

from skelsim.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
POLICY = "--source-file", str(EXAMPLES / "returns.md")


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["check", "--model", "base", *map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


def test_a_table_keeps_its_rows_and_gains_four_columns(capsys):
    status, out, err = run(capsys, EXAMPLES / "answers.csv")
    header, *rows = csv.reader(io.StringIO(out))
    assert header == "question reference answer support verdict evidence reasons".split()
    verdicts = "supported contradicted supported contradicted supported unsupported"
    assert [row[4] for row in rows] == verdicts.split()
    assert rows[3][5:] == ["A violin has six strings.", "number: six → 4"]
    taken = "source: answer, claim: reference, question: question"
    assert (status, err) == (0, f"Checking {taken}\nSupported: 3 of 6 rows.\n")


@pytest.mark.parametrize(("last", "status"), [("Rome", 0), ("Milan", 3), ("", 3)])
def test_the_exit_code_is_3_unless_every_row_is_supported(capsys, tmp_path, last, status):
    (file := tmp_path / "in.csv").write_text(f"answer,reference\nIt is Rome.,Rome\n{last},Rome\n")
    assert run(capsys, file, "--exit-code", "-o", tmp_path / "out.csv")[0] == status
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 3


@pytest.mark.parametrize(
    ("flags", "status"),
    [([0.5], 0), ([0.51], 3), ([0.5, "--threshold", 1], 3), ([0], 0), ([0.5, "--exit-code"], 3)],
)
def test_the_exit_code_is_3_under_the_least_pass_rate(capsys, flags, status):
    assert run(capsys, EXAMPLES / "answers.csv", "--min-pass-rate", *flags)[0] == status


def test_reports_have_every_row_and_keep_its_text_as_text(capsys, tmp_path):
    hostile = "Rent is $9 <script>x</script> ]]> \x1b\ufffe a month."
    answers = ["Rent is $5 a month.", hostile, "I don't know."]
    rows = [{"contexts": ["Rent is $5 a month."], "answer": answer} for answer in answers]
    (log := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    xml, html = tmp_path / "junit.xml", tmp_path / "report.html"
    status, out, err = run(capsys, log, "--junit", xml, "-o", html, "--min-pass-rate", 0.9)
    assert (status, out) == (3, "") and err.endswith("1 of 3 rows. Claiming nothing: 1.\n")
    suite = ElementTree.parse(xml).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert [len(case) for case in suite] == [0, 1, 1] and "<script>" in suite[1][0].text
    page = lxml.html.fromstring(html.read_bytes())
    assert [title[:5] for title in page.xpath("//h2/text()")] == ["Row 2", "Row 3", "Row 1"]
    assert not page.xpath("//script") and "<script>x</script>" in page.text_content()


def test_a_threshold_from_labels_parts_them_in_check(capsys, tmp_path):
    labels = {"Rent is $5.": "pass", "Pets are welcome.": "yes", "Pets are allowed.": 1}
    labels |= {"Rent is $7.": "fail", "The pool is heated.": "unsupported", "No idea.": False}
    source = ["Rent is $5.", "Pets are welcome."]
    rows = [{"contexts": source, "answer": own, "label": label} for own, label in labels.items()]
    (log := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with pytest.raises(SystemExit):
        main(["evaluate", str(log), "--task", "check", "--model", "base", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert (found["measure"], found["auc"], found["accuracy"]) == ("support", 1, 1)
    checked = json.loads(run(capsys, log, "--threshold", found["threshold"], "--json")[1])
    assert [row["verdict"] == "supported" for row in checked] == [True] * 3 + [False] * 3


def test_a_cell_may_hold_a_long_source(capsys, tmp_path):
    source = "The gate is on the north side. " * 6000 + "Pets are welcome."
    (file := tmp_path / "in.csv").write_text(f"source,claim\n{source},Pets are welcome.\n")
    (row,) = json.loads(run(capsys, file, "--json")[1])
    assert (row["verdict"], row["evidence"]) == ("supported", "Pets are welcome.")


def test_a_claim_is_checked_against_a_document(capsys):
    claim = "Collection is free for orders over £15."
    status, out, _ = run(capsys, *POLICY, claim, "--exit-code")
    assert status == 3
    assert [" ".join(line.split()) for line in out.splitlines()[2:]] == [
        f"contradicted {claim}",
        "evidence Collection is free for orders over £50.",
        "reason number: £50 → £15",
    ]
    status, out, _ = run(capsys, *POLICY, "Sale items can't be returned.", "--exit-code", "--json")
    assert (status, json.loads(out)["sentences"][0]["verdict"]) == (0, "supported")


def test_markup_and_escapes_stay_text(capsys, tmp_path):
    (file := tmp_path / "notes.txt").write_text("Use [/bold] here \x1b[2J for 5 days.")
    status, out, _ = run(capsys, "--source-file", file, "Use [/red] here \x1b[2J for 6 days.")
    assert (status, "\x1b" in out, "[/bold]" in out, "[/red]" in out) == (0, False, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*POLICY, "A claim.", "-o", "out.csv"], "-o is for a table"),
        ([*POLICY, POLICY[1]], "is a file, and with --source-file"),
        ([*POLICY, " "], "is empty"),
        (["--source-file", "missing.md", "A claim."], "missing.md"),
        ([EXAMPLES / "answers.csv", "--min-pass-rate", 80], "a share from 0 to 1"),
        ([EXAMPLES / "answers.csv", "--threshold", 0], "above 0 and at most 1"),
        ([EXAMPLES / "answers.csv", "--junit", "/no/such/a.xml"], "can't write"),
        (["terms.docx"], "give: --source-file terms.docx CLAIM"),
        ([EXAMPLES / "faq.csv"], "Choose one with --source"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(capsys, arguments, message):
    status, out, err = run(capsys, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err

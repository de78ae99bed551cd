import csv
import json
from pathlib import Path

import pandas as pd
import pytest

import skelsim
from skelsim.errors import InputError, SkelsimWarning
from skelsim.jobs.check import logs
from skelsim.jobs.check.fields import Log
from skelsim.jobs.check.logs import LogCheck, check_file
from skelsim.tables import open_table

LOGS = Path(__file__).with_name("logs")
PASSAGES = ["Refunds take five days.", "Returns are free."]


def read(table, source=None, claim=None, question=None):
    return Log(table, source, claim, question)


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("ragas", "retrieved_contexts response user_input"),
        ("ragas-0.1", "contexts answer question"),
        ("deepeval", "retrieval_context actual_output input"),
        ("promptfoo", "vars.context response.output vars.query"),
        ("langsmith", "outputs.context outputs.answer inputs.question"),
    ],
)
@pytest.mark.parametrize("saved_as", ["jsonl", "csv", "flat csv"])
def test_each_tools_log_needs_no_flag(base, tmp_path, name, columns, saved_as):
    path = LOGS / f"{name}.jsonl"
    if saved_as != "jsonl":
        frame = pd.json_normalize if saved_as == "flat csv" else pd.DataFrame
        frame([json.loads(path.read_text())]).to_csv(path := tmp_path / "log.csv", index=False)
    found = check_file(path, model=base)
    assert (list(found.columns.values()), found.pass_rate) == (columns.split(), 1)
    assert found.worst[0].result.sentences[0].passages == ((0,) if name == "promptfoo" else (1,))


def test_an_html_output_is_the_report(base, tmp_path):
    assert check_file(LOGS / "ragas.jsonl", page := tmp_path / "report.html", base).passed == 1
    assert "<h1>Supported: 1 of 1 rows.</h1>" in page.read_text("utf-8")


def test_contexts_win_over_a_reference(base):
    assert check_file(LOGS / "ragas-unfaithful.jsonl", model=base).pass_rate == 0
    assert check_file(LOGS / "ragas-unfaithful.jsonl", model=base, claim="reference").pass_rate == 1


def test_no_contexts_are_no_reason_to_take_the_reference(base, tmp_path):
    row = {"retrieved_contexts": [], "response": "It is free.", "reference": "It is free."}
    (path := tmp_path / "log.jsonl").write_text(json.dumps(row))
    with pytest.warns(SkelsimWarning, match="1 row has an empty text"):
        assert check_file(path, model=base).pass_rate == 0


def test_promptfoos_json_is_read_as_its_rows(base, tmp_path):
    row = json.loads((LOGS / "promptfoo.jsonl").read_text())
    whole = {"evalId": "e", "results": {"version": 3, "results": [row, row]}, "config": {}}
    (path := tmp_path / "results.json").write_text(json.dumps(whole, indent=2))
    assert check_file(path, model=base).passed == 2


@pytest.mark.parametrize("kind", [{"type": "ai"}, {"role": "assistant"}])
def test_a_chat_message_claims_its_content(base, tmp_path, kind):
    row = {"outputs": {"context": PASSAGES, "answer": {"content": PASSAGES[1], **kind}}}
    (path := tmp_path / "log.jsonl").write_text(json.dumps(row))
    found = check_file(path, model=base)
    assert (found.worst[0].claim, found.pass_rate) == (PASSAGES[1], 1)


def test_dotted_paths_reach_into_objects_and_lists(base, tmp_path):
    hits = [{"body": text} for text in PASSAGES]
    row = {"trace": {"hits": hits}, "reply": {"choices": [{"content": "Returns are free."}]}}
    (path := tmp_path / "log.jsonl").write_text(json.dumps(row) + "\n" + json.dumps(row))
    paths = {"source": "trace.hits.body", "claim": "reply.choices.0.content"}
    assert check_file(path, model=base, **paths).pass_rate == 1
    with pytest.raises(InputError, match=r'nothing at "trace\.hit\.body"'):
        check_file(path, model=base, **paths | {"source": "trace.hit.body"})


@pytest.mark.parametrize(
    ("names", "given", "expected"),
    [
        ("id Claim Source", {}, (2, 1, None)),
        ("article summary", {}, (0, 1, None)),
        ("question reference answer", {}, (2, 1, 0)),
        ("question context answer", {}, (1, 2, 0)),
        ("context answer reference", {}, (0, 1, None)),
        ("context answer reference", {"claim": "reference"}, (1, 2, None)),
        ("x y", {"claim": "x"}, (1, 0, None)),
        ("x y z", {"source": "z", "claim": "1", "question": "y"}, (2, 0, 1)),
        ("question answer", {"source": "answer"}, (1, 0, None)),
    ],
)
def test_columns_are_found_by_name(table, names, given, expected):
    log = read(table(names), **given)
    assert (log.source.column, log.claim.column, log.question and log.question.column) == expected


@pytest.mark.parametrize(
    ("names", "given", "message"),
    [
        ("x y", {}, 'no column "source". Its columns are: x, y'),
        ("context answer prediction", {}, "--claim answer or --claim prediction"),
        ("x y z", {"source": "x"}, "Choose one with --claim"),
        ("x y", {"source": "x", "claim": "x"}, "against itself"),
    ],
)
def test_the_direction_is_never_guessed(table, names, given, message):
    with pytest.raises(InputError, match=message):
        read(table(names), **given)


def test_a_source_may_be_longer_than_a_claim(table):
    long = "word " * 5000
    assert read(table("source claim question", (long, "a", ""))).source.column == 0
    for row in (("a", long, ""), ("a", "a", long)):
        with pytest.raises(InputError, match=r"row 2: .* 25,000 characters; the limit is 20,000"):
            read(table("source claim question", row))


def test_every_row_stays_and_the_worst_come_first(base, tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "MOST_KEPT", 2)
    source = "Rent is due on 3 May. Pets are\nwelcome."
    claims = ["Pets are welcome.", "", "I don't know.", "Pets are welcome. Rent is due on 8 May."]
    path, output = tmp_path / "in.csv", tmp_path / "out.csv"
    pd.DataFrame({"source": source, "claim": claims, "verdict": "x"}).to_csv(path, index=False)
    with pytest.warns(SkelsimWarning, match="1 row has an empty text"):
        found = check_file(path, output, base)
    header, *rows = csv.reader(output.read_text("utf-8").splitlines(keepends=True))
    assert header[2:] == "input_verdict support verdict evidence reasons".split()
    assert [row[4:] for row in rows] == [
        ["supported", "Pets are welcome.", ""],
        ["", "", ""],
        ["unsupported", "", "no claim"],
        ["contradicted", "Rent is due on 3 May.", "number: 3 May → 8 May"],
    ]
    assert (found.total, found.passed, found.refused, found.pass_rate) == (4, 1, 1, 0.25)
    assert [row.row for row in found.worst] == [5, 3]


def test_a_loaded_model_without_a_relation_is_refused():
    old = skelsim.load(Path(__file__).parents[2] / "runtime" / "format-1" / "subwords")
    with open_table(LOGS / "ragas.jsonl") as table, pytest.raises(InputError, match="no relation"):
        LogCheck(read(table), old, None, skelsim.Run())

import json

import pytest
from fastapi.testclient import TestClient
from pytest import approx

import skelsim
from skelsim.results import to_json
from skelsim.server import create_app

SOURCE = "The shop opens at nine. Dogs are not allowed inside."
TEXTS = ["Where is my parcel?", "Can I pay by card?", "where is my parcel"]


def as_json(result):
    """With each float as an approximation."""
    return json.loads(to_json(result), parse_float=lambda text: approx(float(text), abs=1e-4))


def test_check_gives_the_librarys_answer_for_a_source_longer_than_any_text(client, model):
    sources = [SOURCE, "It rained all day long in the hills. " * 600 + SOURCE]
    claims = ["The shop opens at nine.", "Dogs are allowed inside."]
    results = client.post("/v1/check", json={"sources": sources, "claims": claims}).json()[
        "results"
    ]
    assert results == as_json(list(skelsim.check(sources, claims, model)))
    assert [result["verdict"] for result in results] == ["supported", "contradicted"]


def test_check_takes_passages_records_and_a_threshold(client, model):
    sources = [["Dogs are welcome.", {"page_content": SOURCE}], {"opens": "at nine"}]
    body = {"sources": sources, "claims": ["Hi! It opens at nine."] * 2, "threshold": 0.3}
    results = client.post("/v1/check", json=body).json()["results"]
    assert results == as_json(skelsim.check(sources, body["claims"], model, threshold=0.3))
    assert (results[0]["skipped"], results[0]["sentences"][0]["passages"]) == (["Hi!"], [1])


def test_diff_gives_the_librarys_changes(client, model):
    new = SOURCE.replace("nine", "ten")
    changes = client.post("/v1/diff", json={"old": SOURCE, "new": new}).json()["changes"]
    assert changes == as_json(skelsim.diff(SOURCE, new, model).changes)
    assert [(c["kind"], c["new"]) for c in changes] == [("changed", "The shop opens at ten.")]


def test_diff_never_reads_a_file_that_a_request_names(client, tmp_path):
    (tmp_path / "mine.txt").write_text("Not this one.")
    answer = client.post("/v1/diff", json={"old": str(tmp_path / "mine.txt"), "new": SOURCE})
    assert answer.is_success and "this one" not in answer.text


def test_group_gives_the_librarys_groups(client, model):
    answer, want = (
        client.post("/v1/group", json={"texts": TEXTS}).json(),
        skelsim.group(TEXTS, model),
    )
    assert (answer["labels"], answer["groups"]) == (list(want.labels), as_json(want.groups))
    assert answer["groups"][0]["rows"] == [0, 2]


@pytest.mark.parametrize("accept", ["*/*", "application/x-ndjson"])
def test_a_jobs_error_has_one_shape_with_progress_or_without(client, accept):
    body = {"sources": [SOURCE] * 2, "claims": TEXTS}
    answer = client.post("/v1/check", json=body, headers={"Accept": accept})
    error = json.loads(answer.text.splitlines()[-1])["error"]
    assert error["code"] == "invalid_input" and "sources has 2" in error["message"]


def test_a_job_shares_the_servers_weights(model, monkeypatch):
    client = TestClient(create_app(model))
    monkeypatch.setattr(skelsim.Model, "__init__", lambda *_: pytest.fail("loaded again"))
    assert client.post("/v1/diff", json={"old": TEXTS[0], "new": TEXTS[1]}).json()["changes"]

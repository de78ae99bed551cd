import asyncio
import http.client
import threading
from urllib.parse import urlsplit

import httpx
import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from skelsim.errors import InputError
from skelsim.server import Limits, create_app

PAIR = {"a": "Lock the door.", "b": "Open the door."}
JSON = {"Content-Type": "application/json"}


def in_process(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")


def test_every_route_but_health_and_the_page_needs_the_key(server, client):
    paths = client.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    routes += [("get", "/docs"), ("get", "/openapi.json"), ("get", "/static/../metrics")]
    with server.client(keyed=False) as stranger:
        for headers in ({}, {"Authorization": "Bearer sesam"}, {"Authorization": "Basic ???"}):
            allowed = [
                path
                for method, path in routes
                if stranger.request(method, path, headers=headers).status_code != 401
            ]
            assert allowed == ["/health"]
        assert stranger.get("/").status_code == stranger.get("/static/page.js").status_code == 200


def test_a_browsers_password_reads_the_docs_but_posts_nothing(server):
    with server.client(keyed=False) as browser:
        assert browser.get("/docs").headers["WWW-Authenticate"].startswith("Basic")
        assert browser.get("/docs", auth=("", server.key)).status_code == 200
        assert browser.post("/v1/compare", json=PAIR, auth=("", server.key)).status_code == 401


@pytest.mark.parametrize("key", ["", "two words", "clé"])
def test_a_key_that_no_header_can_carry_is_refused(model, key):
    with pytest.raises(InputError, match="API key"):
        create_app(model, api_key=key)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_before_it_ends(server, chunked):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    size = {"Transfer-Encoding": "chunked"} if chunked else {"Content-Length": str(10**10)}
    connection.putrequest("POST", "/v1/compare")
    for header in (JSON | size | {"Authorization": f"Bearer {server.key}"}).items():
        connection.putheader(*header)
    connection.endheaders((b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 33 if chunked else None)
    response = connection.getresponse()
    assert response.status == 413
    assert b"2,097,152 bytes" in response.read()
    connection.close()


def test_a_chunked_body_at_the_limit_is_answered(client):
    parts = [b'{"text": "Lock the door."}']
    parts.append(b" " * (Limits().body - len(parts[0])))
    assert client.post("/v1/skeleton", content=iter(parts), headers=JSON).status_code == 200


@pytest.mark.parametrize(
    ("path", "body", "limit"),
    [
        ("/v1/score", {"texts_a": ["x"] * 2049, "texts_b": ["y"] * 2049}, "2,048"),
        ("/v1/embeddings", {"input": ["x"] * 2049}, "2,048"),
        ("/v2/rerank", {"query": "x", "documents": ["y"] * 2049}, "2,048"),
        ("/v2/rerank", {"query": "x " * 10_000, "documents": ["y"] * 200}, "2,097,152"),
    ],
)
def test_too_many_texts_get_a_413(client, path, body, limit):
    response = client.post(path, json=body)
    assert response.status_code == 413
    assert limit in response.text


def test_a_full_queue_gets_a_429_and_then_recovers(model, monkeypatch):
    entered, go_on, skeleton = threading.Event(), threading.Event(), model.skeleton

    def slowly(text):
        entered.set()
        assert go_on.wait(120)
        return skeleton(text)

    async def scenario():
        async with in_process(create_app(model, limits=Limits(queue=1))) as client:
            first = asyncio.create_task(client.post("/v1/skeleton", json={"text": "x"}))
            await asyncio.to_thread(entered.wait, 120)
            during = [await client.post("/v1/compare", json=PAIR), await client.get("/health")]
            go_on.set()
            return *during, await first, await client.post("/v1/compare", json=PAIR)

    monkeypatch.setattr(model, "skeleton", slowly)
    responses = asyncio.run(scenario())
    assert [response.status_code for response in responses] == [429, 200, 200, 200]
    assert responses[0].headers["Retry-After"] == "1"


def test_a_stalled_body_gets_a_408(model):
    async def stalled():
        yield b"{"
        await asyncio.Event().wait()

    async def scenario():
        app = create_app(model, limits=Limits(queue=1, body_seconds=0.05))
        async with in_process(app) as client:
            late = await client.post("/v1/compare", content=stalled())
            return late.status_code, (await client.post("/v1/compare", json=PAIR)).status_code

    assert asyncio.run(scenario()) == (408, 200)


def test_a_fault_is_logged_without_the_users_text(model, monkeypatch, caplog):
    def broken(text):
        raise KeyError(text)

    monkeypatch.setattr(model, "skeleton", broken)
    response = TestClient(create_app(model)).post("/v1/skeleton", json={"text": "my diagnosis"})
    assert (response.status_code, response.json()["error"]["type"]) == (500, "server_error")
    assert "KeyError" in caplog.text and "in broken" in caplog.text
    assert "diagnosis" not in caplog.text + response.text


def test_metrics_count_by_route_and_never_by_a_path_that_a_client_chose(model):
    client = TestClient(create_app(model))
    for body in (PAIR, PAIR, {}):
        client.post("/v1/compare", json=body)
    client.get("/private-words")
    counts = {
        (sample.labels["route"], sample.labels["status"]): sample.value
        for family in text_string_to_metric_families(client.get("/metrics").text)
        for sample in family.samples
        if sample.name == "skelsim_requests_total"
    }
    assert counts == {("/v1/compare", "200"): 2, ("/v1/compare", "400"): 1, ("other", "404"): 1}

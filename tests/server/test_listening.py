import http.client
import json
import socket
import time
import warnings
from unittest.mock import MagicMock
from urllib.parse import urlsplit

import httpx
import pytest
from pytest import approx

from skelsim.errors import InputError
from skelsim.server import app


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def test_sigterm_finishes_the_request_in_flight_and_nothing_of_users_is_logged(start, model):
    pair = {"a": "My secret plan works.", "b": "My secret plan fails."}
    body = json.dumps(pair).encode()
    site = "https://app.example.com"
    with start("--root-path", "/sim", "--cors-origin", site) as server, server.client() as client:
        assert server.url.endswith("/sim")
        health = client.get("/health", headers={"Origin": site})
        assert health.headers["Access-Control-Allow-Origin"] == site

        def closed():
            try:
                return not client.get("/health")
            except httpx.TransportError:
                return True

        client.post("/v1/compare", json={"a": "我的秘密", "b": "secret"})
        client.post("/v1/compare", json={"secret": 1})
        client.post("/v1/files/preview?name=secret.xlsx", content=b"secret")
        connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        connection.request("POST", "/v1/compare", body[:9], headers)
        wait_until(lambda: 'skelsim_queued{queue="arriving"} 1.0' in client.get("/metrics").text)
        server.process.terminate()
        wait_until(closed)
        connection.send(body[9:])
        answer = json.load(connection.getresponse())
        connection.close()
        assert answer["score"] == approx(model.compare(**pair).score, abs=1e-4)
        assert server.process.wait(60) == 0
        assert server.process.stdout.read() == ""


@pytest.mark.parametrize(
    ("host", "key", "warned"),
    [("0.0.0.0", None, True), ("::", None, True), ("0.0.0.0", "k", False), ("::1", None, False)],
)
def test_listening_beyond_loopback_without_a_key_warns(model, monkeypatch, host, key, warned):
    listener = MagicMock()
    listener.__enter__().getsockname.return_value = (host, 8000)
    monkeypatch.setattr(app, "_listen", lambda *_: listener)
    monkeypatch.setattr(app, "uvicorn", MagicMock())
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        app.serve(model, host=host, api_key=key)
    assert any("--api-key" in str(warning.message) for warning in caught) == warned


def test_a_port_in_use_is_named(model):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port}.*--port"):
            app.serve(model, port=port)

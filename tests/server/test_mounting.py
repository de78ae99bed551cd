"""Inside another application, under a root path, and called from other sites."""

import re
import warnings
from unittest.mock import MagicMock

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from skelsim.errors import InputError
from skelsim.server import Limits, create_app

PAIR = {"a": "Lock the door.", "b": "Open the door."}
KEY = {"Authorization": "Bearer sesame"}
SITE = "https://app.example.com"


def mounted(model, **options):
    site = FastAPI()
    site.mount("/tools/sim", create_app(model, **options))
    return site


@pytest.mark.parametrize(
    ("make", "prefix"),
    [
        (mounted, "/tools/sim"),
        (lambda model, **options: create_app(model, root_path="tools/sim/", **options), ""),
        (
            lambda model, **options: create_app(model, root_path="/tools/sim", **options),
            "/tools/sim",
        ),
    ],
    ids=["mounted", "a proxy takes the path off", "a proxy leaves it on"],
)
def test_under_a_path_the_gate_and_the_routes_work_as_at_the_root(model, make, prefix):
    client = TestClient(make(model, api_key="sesame", limits=Limits(body=200)))
    for path in ("", "/", "/health", "/static/shared/api.js"):
        assert client.get(prefix + path).status_code == 200
    for path in ("/", "/v1/compare"):
        assert client.post(prefix + path, json=PAIR).status_code == 401
    assert client.post(f"{prefix}/v1/compare", json=PAIR, headers=KEY).status_code == 200
    assert "message" in client.post(f"{prefix}/v2/rerank", json={}, headers=KEY).json()
    grid = {"columns": ["text"], "rows": [["a file may be larger than a body " * 9]]}
    assert client.post(f"{prefix}/v1/files/export", json=grid, headers=KEY).status_code == 200
    docs = client.get(f"{prefix}/docs", headers=KEY).text
    addresses = re.findall(r"""(?:href=|src=|url: )["'](.*?)["']""", docs)
    assert len(addresses) >= 3
    for address in addresses:
        assert address.startswith("/tools/sim/")
        assert client.get(prefix + address.removeprefix("/tools/sim"), headers=KEY).is_success


def test_mounted_it_hands_warnings_to_the_client_and_none_of_a_users_words_to_the_host(model):
    site, logged = mounted(model), []

    async def host(scope, receive, send):
        await site(scope, receive, send)
        logged.append(scope["query_string"])

    with warnings.catch_warnings(record=True) as caught:
        answer = TestClient(host).post(
            "/tools/sim/v1/files/preview?name=my-diagnosis.csv",
            content="My diagnosis\n\ntext,label\nIt hurts.,1\n",
        )
    assert "My diagnosis" in answer.json()["warnings"][0]
    assert (caught, logged) == ([], [b""])


def test_a_hosts_cookie_goes_only_to_the_request_that_it_was_added_to(model):
    app = create_app(model)

    async def host(scope, receive, send):
        async def with_cookie(message):
            message.get("headers", []).append((b"set-cookie", scope["query_string"]))
            await send(message)

        await app(scope, receive, with_cookie)

    for user in ("ann", "bob"):
        assert TestClient(host).get(f"/?user={user}").headers["Set-Cookie"] == f"user={user}"


def test_a_trace_names_no_users_file(model, monkeypatch):
    pytest.importorskip("fastapi.telemetry")
    provider = MagicMock()
    monkeypatch.setattr("opentelemetry.trace.get_tracer_provider", lambda: provider)
    client = TestClient(create_app(model))
    client.post("/v1/files/preview?name=my-diagnosis.csv", content="text\nIt hurts.\n")
    client.get("/health")
    assert "/health" in str(provider.mock_calls)
    assert "diagnosis" not in str(provider.mock_calls)


def test_only_a_named_site_may_call_and_it_can_read_a_refusal(model):
    client = TestClient(create_app(model, api_key="sesame", cors_origins=[f"{SITE.upper()}:443/"]))
    asking = {"Access-Control-Request-Method": "POST"}
    asking |= {"Access-Control-Request-Headers": "authorization,content-type"}
    for origin, status in ((SITE, 200), ("https://other.example.com", 400)):
        assert (
            client.options("/v1/compare", headers=asking | {"Origin": origin}).status_code == status
        )
    refused = client.post("/v1/compare", json=PAIR, headers={"Origin": SITE})
    assert (refused.status_code, refused.headers["Access-Control-Allow-Origin"]) == (401, SITE)
    closed = TestClient(create_app(model)).get("/health", headers={"Origin": SITE})
    assert "Access-Control-Allow-Origin" not in closed.headers


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cors_origins": ["app.example.com"]}, "not an origin"),
        ({"cors_origins": [f"{SITE}/page"]}, "not an origin"),
        ({"root_path": f"{SITE}/sim"}, "not a plain path"),
    ],
)
def test_an_origin_or_a_root_that_could_never_match_is_refused(model, options, cause):
    with pytest.raises(InputError, match=cause):
        create_app(model, **options)

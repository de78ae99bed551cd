"""Clients that leave or stall, on real connections to a server in this process."""

import asyncio
import json
import socket
import threading
from contextlib import asynccontextmanager

import httpx
import pytest
import uvicorn

from skelsim.results import Comparison
from skelsim.server import Limits, create_app
from skelsim.server.gate import Reception
from skelsim.server.replies import Refusal

PAIR = {"a": "Lock the door.", "b": "Open the door."}
FILE = b"text_a,text_b\n" + b"one,two\n" * 5000


class Held:
    """In place of `compare_many`: a call for anything but PAIR waits until it is released."""

    def __init__(self):
        self.begun, self.released, self.pairs = threading.Event(), threading.Event(), 0

    def __call__(self, texts_a, texts_b, explain=True):
        if texts_a[0] != PAIR["a"]:
            self.pairs += len(texts_a)
            self.begun.set()
            assert self.released.wait(120)
        return [Comparison(0.0, 0.0, "different", (), ())] * len(texts_a)


@pytest.fixture
def held(model, monkeypatch):
    monkeypatch.setattr(model, "compare_many", Held())
    yield model.compare_many
    model.compare_many.released.set()


@asynccontextmanager
async def serving(app):
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        task = asyncio.create_task(server.serve([listener]))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            async with httpx.AsyncClient(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = server.force_exit = True
            await task


async def send(client, path, body, length=None, accept="*/*"):
    """Gives the connection, whose answer nobody reads."""
    _, writer = await asyncio.open_connection(client.base_url.host, client.base_url.port)
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    head += f"Accept: {accept}\r\nContent-Length: {length or len(body)}\r\n\r\n"
    writer.write(head.encode() + body)
    return writer


async def until_queued(client, queue, count):
    async with asyncio.timeout(120):
        while f'queued{{queue="{queue}"}} {count}.0' not in (await client.get("/metrics")).text:
            await asyncio.sleep(0.02)


def test_abandoned_long_requests_hold_nobody_up_and_are_never_begun(model, held):
    long_pair = {"a": "word " * 3800, "b": "other " * 3100}

    async def scenario():
        async with serving(create_app(model)) as client:
            body = json.dumps(long_pair).encode()
            connections = [await send(client, "/v1/compare", body) for _ in range(12)]
            await until_queued(client, "texts", 12)
            assert (await client.post("/v1/compare", json=PAIR)).status_code == 200
            for connection in connections:
                connection.close()
            await until_queued(client, "texts", 0)
            held.released.set()
            assert (await client.post("/v1/compare", json=long_pair)).status_code == 200

    asyncio.run(scenario())
    assert held.pairs == 2


@pytest.mark.parametrize("accept", ["*/*", "application/x-ndjson"])
def test_a_job_stops_and_frees_its_place_when_its_client_leaves(model, held, accept, caplog):
    app = create_app(model, limits=Limits(file_queue=1))

    async def scenario():
        async with serving(app) as client:
            connection = await send(client, "/v1/files/score", FILE, accept=accept)
            await asyncio.to_thread(held.begun.wait, 120)
            refused = await client.post("/v1/files/export", json={})
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
            connection.close()
            await until_queued(client, "files", 0)
            held.released.set()
            # Once both of the lane's threads meet here, the job has ended.
            meeting = threading.Barrier(2, timeout=120)
            await asyncio.gather(*(app.state.service.jobs.run(meeting.wait) for _ in range(2)))

    asyncio.run(scenario())
    assert held.pairs == 256
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_a_job_reports_its_progress_before_its_answer(model, held):
    async def scenario():
        asked = {"content": FILE[:814], "headers": {"Accept": "application/x-ndjson"}}
        async with (
            serving(create_app(model)) as client,
            client.stream("POST", "/v1/files/review?job=score", **asked) as response,
        ):
            async for line in response.aiter_lines():
                if json.loads(line) == {"progress": {"stage": "scoring", "done": 0, "total": 100}}:
                    held.released.set()
            return json.loads(line)

    assert len(asyncio.run(scenario())["findings"]) == 100


@pytest.mark.parametrize(
    ("path", "body"),
    [("/v1/compare", PAIR), ("/v1/files/export", {"columns": ["text"], "rows": []})],
)
def test_stalled_bodies_take_no_place_in_a_queue(model, path, body):
    async def scenario():
        async with serving(create_app(model, limits=Limits(queue=4))) as client:
            connections = [await send(client, path, b"{", length=1000) for _ in range(8)]
            await until_queued(client, "arriving", 8)
            status = (await client.post(path, json=body)).status_code
            for connection in connections:
                connection.close()
            await until_queued(client, "arriving", 0)
            return status

    assert asyncio.run(scenario()) == 200


def test_when_bodies_fill_the_memory_the_one_silent_for_longest_is_dropped():
    async def scenario():
        reception, lines = Reception(seconds=120, room=10), [asyncio.Queue() for _ in range(3)]
        tasks = [asyncio.create_task(reception.body(line.get, most=10)) for line in lines]
        for line, part, more in [(0, b"aa", 1), (1, b"bbbb", 1), (0, b"aa", 1), (2, b"cccc", 1)]:
            lines[line].put_nowait({"type": "http.request", "body": part, "more_body": more})
            await asyncio.sleep(0)
        for line in (0, 2):
            lines[line].put_nowait({"type": "http.request"})
        return await asyncio.gather(*tasks, return_exceptions=True)

    first, dropped, last = asyncio.run(scenario())
    assert (first, type(dropped), dropped.status, last) == (b"aaaa", Refusal, 408, b"cccc")

import asyncio
import sys
import threading
from functools import partial
from itertools import cycle
from types import SimpleNamespace

from skelsim.errors import hushed, warn
from skelsim.server.lanes import Lane
from skelsim.server.service import Limits, Service

LONG = "x" * 19_000


def shout(texts):
    if "odd" in texts:
        warn("odd text")
    if "poison" in texts:
        raise KeyError("poison")
    return [text.upper() for text in texts]


async def asked(lane, work, texts):
    with hushed() as warnings:
        return await lane.batched(work, texts), warnings


def answers(requests, works=(shout,)):
    """Each request's answer when all arrive together, and the batches' sizes."""
    sizes = []

    async def together():
        asking = map(partial(asked, Lane(1, False, sizes.append)), cycle(works), requests)
        return await asyncio.gather(*asking, return_exceptions=True)

    return asyncio.run(together()), sizes


class Held:
    """A model that stops at its first long text until it is released, and notes what it read."""

    def __init__(self):
        self.begun, self.released, self.read = threading.Event(), threading.Event(), []
        self.service = Service(SimpleNamespace(name="held"), None, Limits())

    def scheduler(self, texts):
        return asked(self.service.lane(sum(map(len, texts))), self.run, texts)

    def run(self, texts):
        self.read += [text[0] for text in texts]
        if len(texts[0]) > 1000:
            self.begun.set()
            assert self.released.wait(60)
        return texts

    async def start(self, *requests):
        tasks = [asyncio.create_task(self.scheduler(texts)) for texts in requests]
        await asyncio.to_thread(self.begun.wait)
        return tasks


def test_concurrent_requests_share_a_call_and_get_their_own_results():
    found, sizes = answers([["a"], ["b", "c"], [], ["d"]])
    assert found == [(["A"], []), (["B", "C"], []), ([], []), (["D"], [])]
    assert sizes == [3]


def test_only_requests_for_the_same_work_share_a_call():
    found, sizes = answers([["a"], ["b"], ["c"], ["d"]], works=(shout, list))
    assert [results for results, _ in found] == [["A"], ["b"], ["C"], ["d"]]
    assert sizes == [2, 2]


def test_a_batch_is_bounded_in_items_and_in_characters():
    assert answers([["a"] * 60] * 5)[1] == [4, 1]
    assert answers([["a" * 9000]] * 5)[1] == [2, 2, 1]


def test_a_long_list_comes_back_whole_and_in_order_with_each_warning_once():
    texts = ["odd", *map(str, range(500)), LONG, "odd"]
    assert answers([texts])[0] == [([text.upper() for text in texts], ["odd text"])]


def test_a_warning_goes_only_to_the_request_that_caused_it():
    assert answers([["a"], ["odd"]])[0] == [(["A"], []), (["ODD"], ["odd text"])]


def test_a_fault_fails_only_its_own_request():
    first, failed, last = answers([["a"], ["poison"], ["b"]])[0]
    assert (first, type(failed), last) == ((["A"], []), KeyError, (["B"], []))


def test_a_short_request_passes_long_ones_which_then_take_turns():
    model, interval = Held(), sys.getswitchinterval()

    async def scenario():
        tasks = await model.start(["a" + LONG] * 3, ["b" + LONG] * 2)
        assert await model.scheduler(["short"]) == (["short"], [])
        assert sys.getswitchinterval() < interval
        model.released.set()
        await asyncio.gather(*tasks)

    asyncio.run(scenario())
    assert "".join(model.read) == "asbaba"
    assert sys.getswitchinterval() == interval


def test_cancelled_requests_are_dropped_and_harm_no_other():
    model = Held()

    async def scenario():
        *dropped, kept = await model.start(*[["a" + LONG] * 3] * 12, ["b" + LONG])
        for task in dropped:
            task.cancel()
        await asyncio.wait(dropped)
        model.released.set()
        return await kept

    assert asyncio.run(scenario()) == (["b" + LONG], [])
    assert model.read == ["a", "b"]

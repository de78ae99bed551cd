import asyncio
import threading
import warnings

from skelsim import SkelsimWarning
from skelsim.server.batching import Batcher
from skelsim.server.notes import warnings_as_notes


def shout(texts):
    if "odd" in texts:
        warnings.warn("odd text", SkelsimWarning, stacklevel=1)
    if "poison" in texts:
        raise KeyError("poison")
    return [text.upper() for text in texts]


def answers(requests):
    """Each request's answer when all arrive together, and the batches' sizes."""
    sizes = []

    async def together():
        batcher = Batcher(shout, shout, sizes.append)
        return await asyncio.gather(*map(batcher, requests), return_exceptions=True)

    with warnings_as_notes():
        return asyncio.run(together()), sizes


def test_concurrent_requests_share_a_call_and_get_their_own_results():
    found, sizes = answers([["a"], ["b", "c"], [], ["d"]])
    assert found == [(["A"], []), (["B", "C"], []), ([], []), (["D"], [])]
    assert sizes == [4]


def test_a_batch_is_bounded():
    assert answers([["a"] * 300, ["b"] * 200, ["c"] * 56, ["d"]])[1] == [1, 2, 1]


def test_a_warning_goes_only_to_the_request_that_caused_it():
    assert answers([["a"], ["odd"]])[0] == [(["A"], []), (["ODD"], ["odd text"])]


def test_a_fault_fails_only_its_own_request():
    first, failed, last = answers([["a"], ["poison"], ["b"]])[0]
    assert (first, type(failed), last) == ((["A"], []), KeyError, (["B"], []))


def test_the_loop_goes_on_during_a_call_and_a_cancelled_request_harms_no_other():
    begun, released = threading.Event(), threading.Event()

    def slow(texts):
        begun.set()
        assert released.wait(30)
        return texts

    async def scenario():
        batcher = Batcher(slow, slow, lambda _: None)
        dropped, kept = (asyncio.create_task(batcher([text])) for text in "ab")
        await asyncio.to_thread(begun.wait)
        dropped.cancel()
        released.set()
        return await kept

    assert asyncio.run(scenario()) == (["b"], [])

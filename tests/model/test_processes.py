"""A model in other processes."""

import multiprocessing
import pickle
import shutil

import joblib
import pytest
from pytest import approx

import skelsim
from skelsim.model.loading import locate

A = ["The cat sleeps.", "The tenant sued the landlord.", "It rains."]
B = ["A cat is asleep.", "The landlord sued the tenant.", "Buy milk."]
# Only a hang takes this long.
PATIENCE = 600

forks = pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="this system can't fork"
)


@pytest.fixture(scope="module")
def model():
    return skelsim.load(threads=2)


def test_a_pickle_holds_the_model_and_not_its_path(tmp_path):
    folder = shutil.copytree(locate("base"), tmp_path / "model")
    model = skelsim.load(folder, threads=1)
    stored = pickle.dumps(model)
    shutil.rmtree(folder)
    copy = pickle.loads(stored)
    assert (copy.name, copy.fingerprint, copy.threads) == (model.name, model.fingerprint, 1)
    assert copy.compare_many(A, B) == model.compare_many(A, B)


@pytest.mark.parametrize("method", ["spawn", pytest.param("fork", marks=forks)])
def test_a_pool_of_processes_gives_the_same_scores(model, method):
    wanted = model.score(A, B)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(model.score, (A, B)).get(PATIENCE) == approx(wanted)


def test_joblib_gives_the_same_scores(model):
    parallel = joblib.Parallel(n_jobs=2, timeout=PATIENCE, idle_worker_timeout=1)
    (scores,) = parallel([joblib.delayed(model.score)(A, B)])
    assert scores == approx(model.score(A, B))


@forks
def test_large_answers_in_a_child_forked_after_it_was_used():
    large = skelsim.load("large", threads=2)
    # Enough words for several batches, so that threads run on both sides of the fork.
    texts = [f"{' '.join(A)} " * 4 + f"Room {number} is free." for number in range(30)]

    def answers():
        return [*large.encode(texts)[:, 0], *large.score(A, B)]

    wanted = answers()
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=lambda: writer.send(answers()))
    child.start()
    writer.close()
    try:
        assert reader.poll(PATIENCE), "the child hangs"
        assert reader.recv() == approx(wanted, abs=1e-4)
    finally:
        child.kill()
        child.join()

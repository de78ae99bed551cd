import multiprocessing
import os
import signal
import subprocess
import sys
import time
from multiprocessing.connection import wait

import pytest

import skelsim
from skelsim.errors import InputError, SkelsimError, SkelsimWarning, warn
from skelsim.jobs import workers

COLOURS = "red blue green black white".split()
TEXTS = [f"{verb} the {c} lamp" for c in COLOURS for verb in ("turn on", "switch on", "turn off")]


@pytest.fixture(scope="module")
def model():
    return skelsim.load(threads=2)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("skelsim.model.batching._JOB_CHARACTERS", 80)


def who(model, task):
    time.sleep(0.05 if task == 0 else 0)
    return task, os.getpid(), model.threads


def misbehave(model, task):
    if task == "warn":
        warn("look again")
    if task == "refuse":
        raise InputError("no good")
    if task == "die":
        os.kill(os.getpid(), signal.SIGKILL)


def test_answers_come_in_order_from_workers_that_are_kept(model):
    run = skelsim.Run(processes=True)
    tasks, pids, threads = zip(*run.map(who, model, range(40)), strict=True)
    assert tasks == tuple(range(40)) and set(threads) == {1} and model.threads == 2
    assert len(set(pids) - {os.getpid()}) == 2
    assert {worker for _, worker, _ in run.map(who, model, range(9))} == set(pids)


def test_a_small_job_starts_no_process(model):
    found = skelsim.Run(processes=True).map(who, model, [1, 2])
    assert {worker for _, worker, _ in found} == {os.getpid()}


@pytest.mark.parametrize("method", [workers.START_METHOD, "spawn"])
def test_jobs_give_what_they_give_in_one_process(model, monkeypatch, method):
    monkeypatch.setattr(workers, "START_METHOD", method)
    run = skelsim.Run(processes=True)
    shared, alone = skelsim.dedupe(TEXTS, model, run=run), skelsim.dedupe(TEXTS, model)
    assert shared.kept == alone.kept
    assert [d.same or 0 for d in shared] == pytest.approx([d.same or 0 for d in alone], abs=1e-4)
    assert skelsim.group(TEXTS, model, run=run) == skelsim.group(TEXTS, model)


def test_warnings_errors_and_a_workers_death_reach_the_caller(model):
    run = skelsim.Run(processes=True)
    with pytest.warns(SkelsimWarning, match="look again"):
        list(run.map(misbehave, model, ["", "warn", ""]))
    with pytest.raises(InputError, match="no good"):
        list(run.map(misbehave, model, ["refuse", "", ""]))
    with pytest.raises(SkelsimError, match="a worker process was ended"):
        list(run.map(misbehave, model, ["", "die", ""]))
    assert [task for task, *_ in run.map(who, model, range(5))] == list(range(5))


def test_workers_end_with_their_run(model):
    before, run = set(multiprocessing.active_children()), skelsim.Run(processes=True)
    list(run.map(who, model, range(9)))
    started = set(multiprocessing.active_children()) - before
    del run
    assert len(started) == 2 and all(wait([worker.sentinel], 30) for worker in started)


def test_workers_do_not_outlive_a_killed_job():
    script = """if True:
        import os, skelsim
        run = skelsim.Run(progress=lambda *_: os.kill(os.getpid(), 9), processes=True)
        skelsim.dedupe([f"row {n}" for n in range(9000)], skelsim.load(threads=2), run=run)
    """
    # The workers hold the job's standard error, so this returns only when they have ended.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (-9, b"")

"""A worker process for each core, since threads can't share the part of the work that is Python."""

import gc
import multiprocessing
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from multiprocessing.connection import wait
from typing import Any

from threadpoolctl import threadpool_limits

from skelsim.errors import SkelsimError, SkelsimWarning
from skelsim.model import Model, as_model

# A forked worker starts at once, and shares the model's memory. Only Linux forks safely.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_FEWEST_TASKS = 3

Work = Callable[[Model, Any], Any]
# A result or an error, and the warnings on the way to it.
Answer = tuple[Any, list[Warning | str]]


def on_workers(idle: list[Any], work: Work, model: Model, tasks: Iterable[Any]) -> Iterator[Any]:
    """`Run.map` in processes. `idle` keeps their pipes for the next call, and they end with it.

    concurrent.futures' workers would outlive a killed job, and finish their tasks after Ctrl-C.
    """
    first = list(islice(tasks := iter(tasks), _FEWEST_TASKS))
    if len(first) < _FEWEST_TASKS and not idle:
        yield from (work(model, task) for task in first)
        return
    numbered, due = enumerate(chain(first, tasks)), 0
    busy: dict[Any, int] = {}
    done: dict[int, Answer] = {}
    try:
        while True:
            # Answers that wait for a slow one before them take memory, so there is a limit.
            free = model.threads - len(busy) if len(done) < 2 * model.threads else 0
            for number, task in islice(numbered, free):
                pipe = idle.pop() if idle else _started(model, list(busy))
                busy[pipe] = number
                pipe.send((work, task))
            if due in done:
                yield result_of(done.pop(due))
                due += 1
            elif not busy:
                return
            else:
                ready: list[Any] = wait(busy)
                for pipe in ready:
                    done[busy.pop(pipe)] = pipe.recv()
                    idle.append(pipe)
    except (EOFError, ConnectionError):
        raise SkelsimError(
            "a worker process was ended, perhaps because the memory ran out. Try fewer --threads."
        ) from None


def answer(work: Callable[..., Any], *arguments: Any) -> Answer:
    """Do the work in a worker, and keep what the user must hear of it."""
    with warnings.catch_warnings(record=True, action="always", category=SkelsimWarning) as caught:
        try:
            result = work(*arguments)
        except Exception as error:
            result = error
    return result, [warning.message for warning in caught]


def result_of(answered: Answer) -> Any:
    """What a worker found, as if it had been done here."""
    result, raised = answered
    for warning in raised:
        warnings.warn(warning, stacklevel=2)
    if isinstance(result, Exception):
        raise result
    return result


def _started(model: Model, other_pipes: list[Any]) -> Any:
    context: Any = multiprocessing.get_context(START_METHOD)
    ours, theirs = context.Pipe()
    inherited = (model, [ours, *other_pipes]) if START_METHOD == "fork" else (model.name, [])
    context.Process(target=_serve, args=(theirs, *inherited), daemon=True).start()
    return ours


def _serve(pipe: Any, given: Model | str, drivers_pipes: list[Any]) -> None:
    gc.freeze()  # A collection would copy every page that a fork shares.
    gc.set_threshold(50_000)  # A batch makes many objects, and no cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for other in drivers_pipes:
        other.close()
    model = as_model(given)
    model.threads = model._comparer.threads = 1
    with threadpool_limits(1), suppress(EOFError, ConnectionError):
        while True:
            work, task = pipe.recv()
            pipe.send(answer(work, model, task))

"""Batches of work on Ray Data actors, each of which loads the model once."""

import logging
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any
from unittest.mock import patch

from skelsim.errors import InputError, SkelsimError, SkelsimWarning, StorageError, require_extra
from skelsim.model import Model, load

# A dataset starts its actors anew, so it gets work for a while; the driver holds only that much.
_TASKS_PER_ACTOR = 64


def map_on_ray(
    work: Callable[..., Any], model: Model, tasks: Iterable[Any], address: str
) -> Iterator[Any]:
    """`work(model, task)` for each task, in order, with the warnings and errors that it gave.

    Ray gives the task of a worker that dies to another, so `work` must be safe to repeat.
    """
    with connected(address, model.threads):
        import ray
        from ray import cloudpickle

        actors = max(int(ray.cluster_resources().get("CPU", 1)), 1)
        numbered = ({"number": n, "task": cloudpickle.dumps(t)} for n, t in enumerate(tasks))
        done, early = 0, dict[int, bytes]()
        while wave := list(islice(numbered, _TASKS_PER_ACTOR * actors)):
            answers = ray.data.from_items(wave, override_num_blocks=len(wave)).map(
                _Actor,
                fn_constructor_args=(work, model.name, model.fingerprint),
                compute=ray.data.ActorPoolStrategy(min_size=1, max_size=min(actors, len(wave))),
                num_cpus=1,
            )
            for batch in answers.iter_batches(batch_size=None, batch_format="pyarrow"):
                early |= {row["number"]: row["answer"] for row in batch.to_pylist()}
                while done in early:
                    result, raised = cloudpickle.loads(early.pop(done))
                    for warning in raised:
                        warnings.warn(warning, stacklevel=2)
                    if isinstance(result, SkelsimError):
                        raise result
                    done += 1
                    yield result


class _Actor:
    def __init__(self, work: Callable[..., Any], name: str, fingerprint: str) -> None:
        self._work, self._name, self._fingerprint = work, name, fingerprint
        self._model: Model | None = None

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        from ray import cloudpickle

        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", SkelsimWarning)
            try:
                result = self._work(self._loaded(), cloudpickle.loads(row["task"]))
            except SkelsimError as error:
                result = error
        answer = result, [warning.message for warning in caught]
        return {"number": row["number"], "answer": cloudpickle.dumps(answer)}

    def _loaded(self) -> Model:
        # Not in __init__, where Ray would answer an error by starting the actor again.
        self._model = self._model or load(self._name, threads=1)
        if self._model.fingerprint != self._fingerprint:
            raise StorageError(
                f"a Ray worker's model {self._name} is {self._model.fingerprint}, and this "
                f"machine's is {self._fingerprint}. Put the same skelsim and model on every node."
            )
        return self._model


@contextmanager
def connected(address: str, cores: int) -> Iterator[None]:
    """Use the program's connection to Ray, or else make one. "local" starts Ray on `cores`."""
    require_extra("ray", "ray", "pyarrow", "pandas")
    import ray

    if ray.is_initialized():
        yield
        return
    settings: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    with ExitStack() as stack:
        if address == "local":
            settings |= {"num_cpus": cores, "include_dashboard": False}
            _keep_to_this_machine(stack)
        stack.callback(ray.shutdown)
        try:
            ray.init(address, **settings)
        except (ConnectionError, ValueError) as error:
            raise InputError(
                f'there is no Ray cluster at "{address}". Give HOST:PORT, auto or local. '
                f"Ray says: {error}"
            ) from None
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        yield


def _keep_to_this_machine(stack: ExitStack) -> None:
    """Loopback only, and no requests to anywhere. `ray.init` has no settings for either.

    Given 127.0.0.1, Ray takes the machine's outer address instead, unless clusters are off. And
    with no dashboard and no usage statistics, its API server still asks cloud metadata services.
    """
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    stack.enter_context(patch.dict(os.environ, settings))
    stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
    stack.enter_context(patch("ray._private.node.Node.start_api_server"))

"""Batches of work on Ray Data actors, each of which loads the model once."""

import logging
import os
import pickle
import site
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from skelsim.errors import InputError, StorageError, require_extra
from skelsim.jobs.workers import Work, answer, result_of
from skelsim.model import Model, load

# A dataset starts its actors anew, so it gets work for a while; the driver holds only that much.
_TASKS_PER_ACTOR = 128


def on_ray(address: str, work: Work, model: Model, tasks: Iterable[Any]) -> Iterator[Any]:
    """`Run.map` on the cluster at `address`, which replaces a dead worker."""
    with connected(address, model.threads):
        import ray

        actors = max(int(ray.cluster_resources().get("CPU", 1)), 1)
        packed = ({"task": pickle.dumps(task)} for task in tasks)
        while wave := list(islice(packed, _TASKS_PER_ACTOR * actors)):
            answers = ray.data.from_items(wave, override_num_blocks=len(wave)).map(
                _Actor,
                fn_constructor_args=(work, model.name, model.fingerprint),
                compute=ray.data.ActorPoolStrategy(min_size=1, max_size=min(actors, len(wave))),
                num_cpus=1,
            )
            answers.context.execution_options.preserve_order = True
            for row in answers.iter_rows():
                yield result_of(pickle.loads(row["answer"]))


class _Actor:
    def __init__(self, work: Work, name: str, fingerprint: str) -> None:
        self.work, self.name, self.fingerprint = work, name, fingerprint

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        answered = answer(lambda: self.work(self.model, pickle.loads(row["task"])))
        return {"answer": pickle.dumps(answered)}

    @cached_property
    def model(self) -> Model:
        # Not in __init__, where Ray would answer an error by starting the actor again.
        model = load(self.name, threads=1)
        if model.fingerprint != self.fingerprint:
            raise StorageError(
                f"a Ray worker's model {self.name} is {model.fingerprint}, and this "
                f"machine's is {self.fingerprint}. Put the same skelsim and model on every node."
            )
        return model


@contextmanager
def connected(address: str, cores: int) -> Iterator[None]:
    """Use the program's connection to Ray, or else make one. "local" starts Ray on `cores`."""
    require_extra("ray", "ray", "pyarrow", "pandas")
    import ray

    if ray.is_initialized():
        yield
        return
    settings: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    with ExitStack() as stack, ExitStack() as starting:
        if address == "local":
            settings |= {"num_cpus": cores, "include_dashboard": False}
            home = Path(stack.enter_context(TemporaryDirectory()))
            starting.enter_context(_only_this_machine(home))
        stack.callback(ray.shutdown)
        try:
            ray.init(address, **settings)
        except (ConnectionError, ValueError) as error:
            raise InputError(
                f'there is no Ray cluster at "{address}". Give HOST:PORT, auto or local. '
                f"Ray says: {error}"
            ) from None
        starting.close()
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        yield


@contextmanager
def _only_this_machine(home: Path) -> Iterator[None]:
    """The settings under which Ray starts on loopback only, and sends no request to anywhere."""
    from ray._private import ray_constants

    # Even with statistics off, Ray asks the clouds' metadata services where it is running, unless
    # the home folder has a cluster's config. So its processes get a home that has one.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    before, clusters = dict(os.environ), ray_constants.ENABLE_RAY_CLUSTER
    os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    os.environ.update(HOME=str(home), USERPROFILE=str(home), PYTHONUSERBASE=site.getuserbase())
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    ray_constants.ENABLE_RAY_CLUSTER = False  # This process read that variable on importing Ray.
    try:
        yield
    finally:
        ray_constants.ENABLE_RAY_CLUSTER = clusters
        os.environ.clear()
        os.environ.update(before)

"""What all requests share: the limits, the counts, the model and the threads that call it."""

from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from skelsim.jobs.search.index import Index
from skelsim.model import Model
from skelsim.server.lanes import Lane

MIB = 1 << 20
# The most characters in a request of each lane but the last.
LANE_CHARACTERS = (1000, 8000)


@dataclass(frozen=True)
class Limits:
    """Past a size comes a 413, past a queue a 429, and past `body_seconds` a 408.

    body: bytes in a JSON request, and characters in all the texts that it has the model read.
    texts: texts in one list.
    queue: requests that have arrived, and are waiting or being answered.
    upload: bytes in an uploaded file, and characters in its cells once unpacked.
    rows: rows in an uploaded file.
    file_queue: the same for requests with a file.
    body_seconds: how long a request's body may take to arrive.
    """

    body: int = 2 * MIB
    texts: int = 2048
    queue: int = 256
    upload: int = 16 * MIB
    rows: int = 50_000
    file_queue: int = 4
    body_seconds: float = 60


class Service:
    """Work is scheduled by its size, so a short pair never waits behind a long one or a file."""

    def __init__(self, model: Model, index: Index | None, limits: Limits) -> None:
        self.model, self.index, self.limits = model, index, limits
        # Of a model folder, clients see the name and not the path.
        self.name = Path(model.name).name if Path(model.name).is_absolute() else model.name
        # One application's figures, for Prometheus. No label holds anything that a request chose.
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        ours: dict[str, Any] = {"namespace": "skelsim", "registry": self.registry}
        self.requests = Counter("requests", "Requests answered.", ["route", "status"], **ours)
        self.seconds = Histogram("request_seconds", "Time to answer.", ["route"], **ours)
        self.queued = Gauge("queued", "Requests under way.", ["queue"], **ours)
        said, sizes = "Requests that shared one call to the model.", [2**n for n in range(9)]
        observe = Histogram("batch_requests", said, buckets=sizes, **ours).observe
        self._lanes = [Lane(1, number > 0, observe) for number in range(len(LANE_CHARACTERS) + 1)]
        # Jobs take minutes, so they run side by side; and there is room for some without a file.
        self.jobs = Lane(2 * limits.file_queue, True, observe)

    def lane(self, characters: int) -> Lane:
        return self._lanes[bisect_left(LANE_CHARACTERS, characters)]

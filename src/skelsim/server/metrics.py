"""What the server counts, for Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    """One application's figures. No label holds anything that a request chose."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "skelsim_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "skelsim_request_seconds", "Time to answer.", ["route"], registry=registry
        )
        self.queued = Gauge("skelsim_queued", "Requests under way.", ["queue"], registry=registry)
        self.batches = Histogram(
            "skelsim_batch_requests",
            "Requests that shared one call to the model.",
            buckets=[2**power for power in range(9)],
            registry=registry,
        )

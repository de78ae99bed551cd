"""What the routes share: the model, the threads that call it, and the checks on texts."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from fastapi import Request

from skelsim.errors import InputError
from skelsim.jobs.search.index import Index
from skelsim.model import Model
from skelsim.model.texts import checked_text
from skelsim.server.batching import Batcher
from skelsim.server.limits import Limits
from skelsim.server.metrics import Metrics
from skelsim.server.notes import Result, noted
from skelsim.server.replies import Refusal


class Service:
    """Each kind of work has its own thread, so one pair never waits behind a list or a file."""

    def __init__(self, model: Model, index: Index | None, limits: Limits) -> None:
        self.model, self.index, self.limits = model, index, limits
        # Of a model folder, clients see the name and not the path.
        self.name = Path(model.name).name if Path(model.name).is_absolute() else model.name
        self.metrics = Metrics()
        self.compare_one, self.compare_many, self.encode = (
            Batcher(run, model.encode, self.metrics.batches.observe)
            for run in (model.compare_many, model.compare_many, model.encode)
        )
        kinds = ("skeleton", "search", "printing", "file")
        self._threads = {kind: ThreadPoolExecutor(1) for kind in kinds}

    async def call(
        self, kind: str, job: Callable[..., Result], *arguments: Any
    ) -> tuple[Result, list[str]]:
        """What an unbatched job returns, and its warnings."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads[kind], noted, job, *arguments)

    def check(self, **fields: str | list[str]) -> None:
        """Refuse any field that the model would, under the name that the request gave it."""
        for name, value in fields.items():
            if isinstance(value, list) and len(value) > self.limits.texts:
                said = f"{name} has {len(value):,} texts; the limit is {self.limits.texts:,}."
                raise Refusal(413, said, name)
            try:
                if isinstance(value, str):
                    checked_text(value, name)
                else:
                    for position, text in enumerate(value):
                        checked_text(text, f"{name}[{position}]")
            except InputError as error:
                raise Refusal(400, str(error), name) from None

    def check_repeated(self, query: str, times: int) -> None:
        """A query is read once for each candidate, so a small body can ask for a lot of work."""
        if len(query) * times > self.limits.body:
            raise Refusal(
                413,
                f"a query of {len(query):,} characters against {times:,} texts is over the limit "
                f"of {self.limits.body:,} characters. Shorten it, or compare it with fewer.",
                "query",
            )


def service_of(request: Request) -> Service:
    # Not a FastAPI dependency: resolving one costs more than the rest of a route.
    return request.app.state.service

"""Embedding and ranking for others' protocols, where no blank or long text may fail its batch."""

from collections.abc import Callable, Sequence

import numpy as np
from fastapi import Response

from skelsim.jobs.pieces import Pieces
from skelsim.server.replies import Refusal
from skelsim.server.service import Service
from skelsim.text.limits import MAX_CHARACTERS

# Printing a vector takes about as long as comparing this many characters.
_VECTOR_CHARACTERS = 30


async def embedded(
    service: Service, field: str, texts: Sequence[object], dimensions: int | None = None
) -> tuple[np.ndarray, list[str]]:
    """A unit vector for each text of the request's `field`, and the warnings."""
    if dimensions not in (None, service.dimensions):
        said = f"dimensions is {dimensions}, but this model's vectors have {service.dimensions}."
        raise Refusal(400, said, "dimensions")
    pieces = _pieces(service, field, texts)
    found, notes = await service.encode(pieces.texts)
    vectors = np.array(found, np.float32).reshape(-1, service.dimensions)
    return pieces.joined_vectors(vectors), notes + _blank_notes(field, pieces)


async def ranked(
    service: Service, query: str, field: str, texts: Sequence[object]
) -> tuple[list[tuple[int, float]], list[str]]:
    """Each text's position and its score from 0 to 1, the best first; and the warnings."""
    cut = []
    if len(query) > MAX_CHARACTERS:
        query = query[:MAX_CHARACTERS]
        cut = [f"only the query's first {MAX_CHARACTERS:,} characters were read."]
    service.check(query=query)
    pieces = _pieces(service, field, texts)
    service.check_repeated(query, len(pieces.texts))
    results, notes = await service.compare([query] * len(pieces.texts), pieces.texts)
    scores = pieces.best_scores([result.score / 5 for result in results])
    blank = set(pieces.blank)
    order = sorted(enumerate(scores), key=lambda item: (-item[1], item[0] in blank))
    return order, notes + cut + _blank_notes(field, pieces)


async def printed(service: Service, texts: list[str], answer: Callable[[], Response]) -> Response:
    """Off the event loop, since thousands of vectors take a while to print."""
    size = _VECTOR_CHARACTERS * len(texts) + sum(map(len, texts)) // 100
    return (await service.call(size, answer))[0]


def _pieces(service: Service, field: str, texts: Sequence[object]) -> Pieces:
    service.check_count(field, texts)
    try:
        return Pieces.of(texts, field)
    except ValueError as error:
        raise Refusal(400, str(error), field) from None


def _blank_notes(field: str, pieces: Pieces) -> list[str]:
    blank = pieces.blank
    if not blank:
        return []
    others = f", and so are {len(blank) - 1:,} more" if len(blank) > 1 else ""
    return [f"{field}[{blank[0]}] is blank{others}."]

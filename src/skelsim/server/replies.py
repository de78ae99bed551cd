"""Answers and refusals, as JSON in the shape that each route's clients expect."""

import uuid
from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from skelsim.errors import SkelsimError
from skelsim.results import to_json

# Status: the error's code, and what the spec says of it.
_STATUSES = {
    400: ("invalid_input", "Bad input; the message names the cause."),
    401: ("invalid_api_key", "The server has a key, and the request does not."),
    404: ("not_found", "No such route, or no index to search."),
    405: ("method_not_allowed", "The route takes another method."),
    408: ("timeout", "The body took too long to arrive."),
    413: ("too_large", "Past a limit on size."),
    429: ("queue_full", "The queue is full; try again."),
    500: ("internal_error", "A fault in the server."),
}
_TYPES = {401: "authentication_error", 429: "rate_limit_error", 500: "server_error"}


class Refusal(SkelsimError):
    """A request that gets `status`. `param` is the field at fault."""

    def __init__(
        self,
        status: int,
        message: str,
        param: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.param, self.headers = status, param, headers


class Problem(BaseModel):
    message: str
    type: str
    param: str | None
    code: str


class Error(BaseModel):
    """OpenAI's shape, which our own routes use too."""

    error: Problem


class CohereError(BaseModel):
    id: str
    message: str


def documented(shape: type[BaseModel], *more: int) -> dict[int | str, dict[str, Any]]:
    """A route's refusals, for the spec. Naming 4XX keeps FastAPI from listing a 422."""
    statuses = (400, 401, 413, 429, *more)
    texts = {status: _STATUSES[status][1] for status in statuses} | {"4XX": "Another refusal."}
    return {status: {"model": shape, "description": text} for status, text in texts.items()}


def reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """`content` as JSON, with the library's results as objects.

    The JSON is ASCII, since a user's text may hold half a surrogate pair, which UTF-8 can't.
    """
    body = to_json(content, separators=(",", ":"))
    return Response(body, status, headers, "application/json")


def refused(path: str, refusal: Refusal) -> Response:
    content: dict[str, Any] = {"id": str(uuid.uuid4()), "message": str(refusal)}
    if path != "/v2/rerank":
        problem = {
            "message": str(refusal),
            "type": _TYPES.get(refusal.status, "invalid_request_error"),
            "param": refusal.param,
            "code": _STATUSES.get(refusal.status, _STATUSES[400])[0],
        }
        content = {"error": problem}
    return reply(content, refusal.status, refusal.headers)


async def handle_error(request: Request, error: Exception) -> Response:
    """The answer to an error that is the request's fault."""
    if isinstance(error, RequestValidationError):
        error = _invalid(error)
    elif isinstance(error, HTTPException):
        said = f"{request.method} {request.scope['path']}: {error.detail}. /docs lists the routes."
        error = Refusal(error.status_code, said, headers=error.headers)
    refusal = error if isinstance(error, Refusal) else Refusal(400, str(error))
    return refused(request.scope["path"], refusal)


def _invalid(error: RequestValidationError) -> Refusal:
    problem = error.errors()[0]
    _, *place = problem["loc"]
    if problem["type"] == "json_invalid":
        why = problem["ctx"]["error"]
        return Refusal(400, f"the body is not JSON, at character {place[0]}: {why}.")
    if not place:
        return Refusal(400, "the body must be a JSON object, with Content-Type: application/json.")
    name = str(place[0]) + "".join(f"[{step}]" for step in place[1:] if isinstance(step, int))
    said = "there is no such field" if problem["type"] == "extra_forbidden" else problem["msg"]
    return Refusal(400, f"{name}: {said}.", str(place[0]))

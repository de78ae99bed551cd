"""Answers and refusals, as JSON in the shape that each route's clients expect."""

import logging
import traceback
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, create_model
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Scope

from skelsim.errors import InputError, MissingExtraError
from skelsim.results import to_json

# Status: the error's code, and what the spec says of it.
STATUSES = {
    400: ("invalid_input", "Bad input; the message names the cause."),
    401: ("invalid_api_key", "The server has a key, and the request does not."),
    403: ("forbidden_site", "The server has no key, and the request is from another site."),
    404: ("not_found", "No such route, or no index to search."),
    405: ("method_not_allowed", "The route takes another method."),
    408: ("timeout", "The body took too long to arrive."),
    413: ("too_large", "Past a limit on size."),
    429: ("queue_full", "The queue is full; try again."),
    500: ("internal_error", "A fault in the server."),
}
_TYPES = {401: "authentication_error", 429: "rate_limit_error", 500: "server_error"}
_TEI_TYPES = {429: "Overloaded", 500: "Backend"}


@dataclass(eq=False)
class Refusal(Exception):
    """A request that gets `status`. `param` is the field at fault.

    sheets: those of an uploaded workbook, so that its owner can choose another.
    """

    status: int
    message: str
    param: str | None = None
    headers: Mapping[str, str] | None = None
    sheets: list[str] | None = None


class Strict(BaseModel, extra="forbid", strict=True):
    """A body with no other fields than its own."""


class Warned(BaseModel):
    warnings: list[str] = Field(description="Why the result needs a second look, if it does.")


class Problem(BaseModel):
    message: str
    type: str
    param: str | None
    code: str
    sheets: list[str] | None = None


class Error(BaseModel):
    """OpenAI's shape, which our own routes use too."""

    error: Problem


class CohereError(BaseModel):
    id: str
    message: str
    detail: str = Field(description="The message again, where Jina's clients look.")


class TeiError(BaseModel):
    error: str
    error_type: str


def warned(name: str, **types: Any) -> type[Warned]:
    """For the spec: an answer with fields of these types, and the warnings."""
    fields: dict[str, Any] = {field: (kind, ...) for field, kind in types.items()}
    return create_model(f"{name}Answer", __base__=Warned, **fields)


def reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """`content` as JSON, with the library's results as objects.

    The JSON is ASCII, since a user's text may hold half a surrogate pair, which UTF-8 can't.
    """
    body = to_json(content, separators=(",", ":"))
    return Response(body, status, headers, "application/json")


def refused(scope: Scope, error: Exception) -> Response:
    """What the client is told of an error. One that is not the client's fault is logged."""
    path = scope["skelsim.path"]
    match error:
        case Refusal():
            refusal = error
        case RequestValidationError():
            refusal = _invalid(error.errors()[0])
        case HTTPException():
            said = f"{scope['method']} {path}: {error.detail}. /docs lists the routes."
            refusal = Refusal(error.status_code, said, headers=error.headers)
        case InputError() | MissingExtraError() | ClientDisconnect():
            refusal = Refusal(400, str(error))
        case _:
            # The error's own message may quote a user's text.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("skelsim.server").error("%s at\n%s", type(error).__name__, frames)
            refusal = Refusal(500, "the server failed on this request; its log says where.")
    content = _shaped(path, refusal).model_dump(exclude_defaults=True)
    return reply(content, refusal.status, refusal.headers)


def _shaped(path: str, refusal: Refusal) -> BaseModel:
    said, status, sheets = refusal.message, refusal.status, refusal.sheets or None
    if path in ("/v1/rerank", "/v2/rerank"):
        return CohereError(id=str(uuid.uuid4()), message=said, detail=said)
    if path in ("/", "/embed", "/rerank", "/similarity", "/info"):
        return TeiError(error=said, error_type=_TEI_TYPES.get(status, "Validation"))
    kind = _TYPES.get(status, "invalid_request_error")
    code, _ = STATUSES.get(status, STATUSES[400])
    problem = Problem(message=said, type=kind, param=refusal.param, code=code, sheets=sheets)
    return Error(error=problem)


def _invalid(problem: dict[str, Any]) -> Refusal:
    _, *place = problem["loc"]
    if problem["type"] == "json_invalid":
        why = problem["ctx"]["error"]
        return Refusal(400, f"the body is not JSON, at character {place[0]}: {why}.")
    if not place:
        return Refusal(400, "the body must be a JSON object, with Content-Type: application/json.")
    name = str(place[0]) + "".join(f"[{step}]" for step in place[1:] if isinstance(step, int))
    said = "there is no such field" if problem["type"] == "extra_forbidden" else problem["msg"]
    return Refusal(400, f"{name}: {said}.", str(place[0]))

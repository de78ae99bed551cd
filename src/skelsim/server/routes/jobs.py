"""Check, diff and group. Each can take long, so each can report its progress."""

from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

import skelsim
from skelsim.jobs.check.results import Check
from skelsim.jobs.diff.changes import Change
from skelsim.jobs.group.grouping import Group
from skelsim.jobs.run import Run
from skelsim.model import Model
from skelsim.server.progress import job_reply
from skelsim.server.replies import Error, documented
from skelsim.server.routes.native import Strict, Warned
from skelsim.server.service import service_of

router = APIRouter(prefix="/v1", tags=["skelsim"], responses=documented(Error))

Texts = Annotated[list[str], Field(fail_fast=True)]
Threshold = Annotated[float | None, Field(gt=0, le=1, examples=[None])]


class CheckRequest(Strict):
    sources: Texts = Field(examples=[["The shop opens at nine. It is closed on Sundays."]])
    claims: Texts = Field(examples=[["The shop is open on Sundays."]])
    questions: Texts | None = Field(
        None, description="What each claim answers, if it is a short answer.", examples=[None]
    )


class CheckAnswer(Warned):
    results: list[Check]


class DiffRequest(Strict):
    old: str = Field(examples=["Pay within 30 days. Thank you."])
    new: str = Field(examples=["Pay within 60 days. Thank you."])


class DiffAnswer(Warned):
    changes: list[Change]


class GroupRequest(Strict):
    texts: Texts = Field(
        examples=[["Where is my parcel?", "Can I pay by card?", "My parcel has not come."]]
    )
    threshold: Threshold = None


class GroupAnswer(Warned):
    labels: list[int]
    groups: list[Group]


@router.post("/check", response_model=CheckAnswer)
async def check(body: CheckRequest, request: Request) -> Response:
    """Whether each source supports its claim, sentence by sentence, with the evidence."""
    service = service_of(request)
    service.check_count("sources", body.sources)
    service.check(claims=body.claims)

    def job(model: Model, run: Run) -> dict[str, Any]:
        results = skelsim.check(body.sources, body.claims, model, questions=body.questions, run=run)
        return {"results": list(results)}

    return await job_reply(request, job, sum(map(len, body.sources + body.claims)))


@router.post("/diff", response_model=DiffAnswer)
async def diff(body: DiffRequest, request: Request) -> Response:
    """The edits between two versions of a text, and which of them changed its meaning."""

    def job(model: Model, run: Run) -> dict[str, Any]:
        return {"changes": skelsim.diff(body.old, body.new, model, run=run).changes}

    return await job_reply(request, job, len(body.old) + len(body.new))


@router.post("/group", response_model=GroupAnswer)
async def group(body: GroupRequest, request: Request) -> Response:
    """The texts in loose groups, the largest first."""
    service_of(request).check(texts=body.texts)
    options = body.model_dump(include={"threshold"}, exclude_none=True)

    def job(model: Model, run: Run) -> dict[str, Any]:
        found = skelsim.group(body.texts, model, run=run, **options)
        return {"labels": list(map(int, found.labels)), "groups": found.groups}

    return await job_reply(request, job, sum(map(len, body.texts)))

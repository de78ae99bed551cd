"""skelsim's own routes for texts. Their fields have the names that they have in the library."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import Field

import skelsim
from skelsim import Change, Check, Comparison, Group, Match, Skeleton, Word
from skelsim.jobs.diff.entries import Unread
from skelsim.model.texts import checked_pairs
from skelsim.server.calls import Call, routes
from skelsim.server.replies import Refusal, Strict, warned

router = routes("skelsim", "/v1")

# About how many rows a query is compared with, however few are asked for.
_SHORTLIST = 16

First = Annotated[str, Field(examples=["The tenant sued the landlord."])]
Second = Annotated[str, Field(examples=["The landlord sued the tenant."])]
# Listing every bad item of a long list would stall the event loop.
Texts = Annotated[list[First], Field(fail_fast=True)]
# Left to itself, /docs would fill in a threshold of 1, which next to nothing passes.
Threshold = Annotated[float | None, Field(gt=0, le=1, examples=[None])]


class CompareRequest(Strict):
    a: First
    b: Second
    skeletons: bool = Field(False, description="Also give each text's words and their roles.")


@dataclass(frozen=True)
class CompareAnswer(Comparison):
    __doc__ = Comparison.__doc__
    skeletons: tuple[Skeleton, Skeleton] | None = None


class ScoreRequest(Strict):
    texts_a: Texts
    texts_b: list[Second] = Field(fail_fast=True)


class SkeletonRequest(Strict):
    text: First


class SearchRequest(Strict, json_schema_extra={"examples": [{"query": "I forgot my password."}]}):
    query: First
    where: dict[str, str | int | float | bool] | None = Field(
        None, description="Only rows with these values in these fields."
    )
    k: int = Field(5, ge=1, le=100, strict=False)
    match: Literal["same", "loose"] | None = Field(
        None, description="`loose` for rows with the same need, whatever the detail."
    )
    group_by: str | None = Field(None, description="A field that rows with one answer share.")
    same_only: bool = Field(False, description="Only rows whose verdict is `same`.")
    threshold: Threshold = Field(
        None, description="The least `same` to accept; in a loose search, the least `confidence`."
    )


class CheckRequest(Strict):
    sources: list[str | dict[str, Any] | list[str | dict[str, Any]]] = Field(
        description="For each claim: a text, a JSON record, or a list of passages.",
        examples=[[["The shop opens at nine.", "It is closed on Sundays."]]],
        fail_fast=True,
    )
    claims: Texts = Field(examples=[["The shop is open on Sundays."]])
    questions: Texts | None = Field(None, description="What each claim answers.", examples=[None])
    threshold: Threshold = None


class DiffRequest(Strict):
    old: str = Field(examples=["Pay within 30 days. Thank you."])
    new: str = Field(examples=["Pay within 60 days. Thank you."])


class GroupRequest(Strict):
    texts: Texts = Field(examples=[["Where is my parcel?", "Can I pay?", "My parcel is late."]])
    threshold: Threshold = None


@router.post("/compare", response_model=CompareAnswer)
async def compare(body: CompareRequest, call: Call) -> Response:
    """The score, the verdict, its reasons and the alignment of two texts."""
    pair = call.check("a", body.a), call.check("b", body.b)
    (result,) = await call.batched(call.model.compare_many, *pair)
    answer = {name: getattr(result, name) for name in Comparison.__slots__}
    if body.skeletons:
        skeletons = map(call.model.skeleton, (body.a, body.b))
        answer["skeletons"] = await call.service.lane(len(body.a + body.b)).run(list, skeletons)
    return call.reply(**answer)


@router.post("/score", response_model=warned("Score", results=list[Comparison]))
async def score(body: ScoreRequest, call: Call) -> Response:
    """Compare two lists of texts, pair by pair."""
    pairs = checked_pairs(call.check("texts_a", body.texts_a), call.check("texts_b", body.texts_b))
    return call.reply(results=await call.batched(call.model.compare_many, *pairs))


@router.post("/skeleton", response_model=warned("Skeleton", text=str, words=list[Word]))
async def skeleton(body: SkeletonRequest, call: Call) -> Response:
    """Each word of a text, with its role. `start` and `end` count code points."""
    call.check("text", body.text)
    result = await call.service.lane(len(body.text)).run(call.model.skeleton, body.text)
    return call.reply(text=result.text, words=result.words)


@router.post("/search", response_model=warned("Search", matches=list[Match], rejected=Match | None))
async def search(body: SearchRequest, call: Call) -> Response:
    """The best matches in the server's index. If none is accepted, `rejected` is the nearest."""
    if call.service.index is None:
        raise Refusal(404, "this server has no index. Start it with --index DIR.")
    call.check("query", body.query)
    lane = call.service.lane(len(body.query) * max(body.k, _SHORTLIST))
    matches = await lane.run(partial(call.service.index.search, **dict(body)))
    return call.reply(matches=matches, rejected=matches.rejected)


@router.post("/check", response_model=warned("Check", results=list[Check]))
def check(body: CheckRequest, call: Call) -> Response:
    """Whether each source supports its claim, sentence by sentence, with the evidence."""
    call.check_count("sources", body.sources)
    call.check("claims", body.claims)
    return call.reply(results=skelsim.check(**dict(body), model=call.model, run=call.run))


@router.post("/diff", response_model=warned("Diff", changes=list[Change], unread=list[Unread]))
def diff(body: DiffRequest, call: Call) -> Response:
    """The edits between two versions of a text, and which of them changed its meaning."""
    found = skelsim.diff(body.old, body.new, call.model, run=call.run)
    return call.reply(changes=found.changes, unread=found.unread)


@router.post("/group", response_model=warned("Group", labels=list[int], groups=list[Group]))
def group(body: GroupRequest, call: Call) -> Response:
    """The texts in loose groups, the largest first."""
    call.check("texts", body.texts)
    found = skelsim.group(**body.model_dump(exclude_none=True), model=call.model, run=call.run)
    return call.reply(labels=found.labels, groups=found.groups)

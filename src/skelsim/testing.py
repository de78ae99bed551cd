"""Assertions about meaning, for tests of programs that write text. A failure says what differs."""

from typing import Any

from skelsim.jobs.check.checking import check, kept_model
from skelsim.jobs.check.results import failures
from skelsim.jobs.run import require_verdict
from skelsim.model import ModelLike


def assert_same(
    actual: str, expected: str, model: ModelLike | None = None, *, threshold: float | None = None
) -> None:
    """Fail unless the two texts mean the same.

    Args:
        actual: The text under test.
        expected: What it should mean.
        model: A loaded model, or anything that `load` takes; by default, "base". It is loaded once.
        threshold: The least `same` that passes; by default, the verdict decides.

    Raises:
        AssertionError: They differ. The message has both texts and the reasons.
        InputError: A text is empty or too long, or the model gives no verdict.

    Examples:
        >>> assert_same("The fee is $1,500.", "The fee is fifteen hundred dollars.")
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    loaded = kept_model(model or "base")
    require_verdict(loaded, "assert_same", threshold)
    result = loaded.compare(actual, expected)
    if result.is_same if threshold is None else (result.same or 0) >= threshold:
        return
    lines = [f"the texts don't mean the same (same: {result.same:.3f})"]
    lines += [f"actual:   {actual!r}", f"expected: {expected!r}"]
    lines += [f"relation: {result.relation}"] if result.relation else []
    lines += [f"reason:   {reason}" for reason in result.reasons]
    lines += [f"and {result.more_reasons} more"] if result.more_reasons else []
    lines += [f"warning:  {warning}" for warning in result.warnings]
    raise AssertionError("\n  ".join(lines))


def assert_supported(
    source: Any,
    claim: str,
    model: ModelLike | None = None,
    *,
    question: str | None = None,
    threshold: float | None = None,
) -> None:
    """Fail unless the source supports every sentence of the claim, as `skelsim.check` judges it.

    Args:
        source: A document, a list of passages or a record; or the answer that is graded.
        claim: The answer or the summary; or the reference that the graded answer must give.
        model: As for `assert_same`; by default, "large".
        question: What the claim answers.
        threshold: The least `support` that passes; by default, 0.5.

    Raises:
        AssertionError: A sentence is not supported. The message has its evidence and the reasons.
        InputError: A text is empty or too long, or the model has no relation.

    Examples:
        >>> assert_supported("Good question! It landed on 20 July 1969.", "1969", "base")
    """
    __tracebackhide__ = True
    (result,) = check([source], [claim], kept_model(model), questions=question, threshold=threshold)
    if result.verdict != "supported":
        headline = f"the claim is {result.verdict} (support: {result.support:.3f})"
        raise AssertionError("\n  ".join([headline, *failures(result)]))

"""`check` as a DeepEval metric. Needs the `deepeval` package."""

from typing import Any

from deepeval.metrics import BaseMetric

from skelsim.jobs.check.checking import check, checked_threshold, kept_model
from skelsim.jobs.check.results import failures
from skelsim.model import ModelLike


class SupportMetric(BaseMetric):
    """Whether a test case's `retrieval_context`, or else its `context`, supports its output.

    It needs no LLM and no key. The score is `support`.

    Args:
        threshold: The least `support` that passes; by default, 0.5.
        checker: A loaded model, or anything that `skelsim.load` takes; by default, "large".

    Examples:
        `deepeval.assert_test(test_case, [SupportMetric()])`
    """

    # DeepEval copies a metric by its arguments' names, and takes a `model` for an LLM.
    def __init__(self, threshold: float | None = None, checker: ModelLike | None = None) -> None:
        self.threshold, self.checker = checked_threshold(threshold), checker

    def measure(self, test_case: Any, *_: Any, **__: Any) -> float:
        given = test_case.retrieval_context or test_case.context or []
        source = [getattr(passage, "context", passage) for passage in given]
        claim, question, model = test_case.actual_output, test_case.input, kept_model(self.checker)
        (result,) = check([source], [claim], model, questions=question, threshold=self.threshold)
        self.score, self.success = result.support, result.verdict == "supported"
        self.reason = "\n".join(failures(result)) or result.verdict
        return result.support

    async def a_measure(self, test_case: Any, *_: Any, **__: Any) -> float:
        return self.measure(test_case)

    def is_successful(self) -> bool:
        return bool(self.success)

    @property
    def __name__(self) -> str:
        return "Support"

"""`check` as a Python assertion of promptfoo's."""

from typing import Any

from skelsim.jobs.check.checking import check, kept_model
from skelsim.jobs.check.results import failures


def get_assert(output: str, context: dict[str, Any]) -> dict[str, Any]:
    """Whether a test's `context` variable supports its output, as promptfoo's grading result.

    Args:
        output: What the provider answered.
        context: promptfoo's. Its variable `query` or `question` is the question. The assertion's
            `config` may have `model`, `threshold`, and `source` for another variable's name.

    Examples:
        >>> test = {"vars": {"context": "Returns are free."}, "config": {"model": "base"}}
        >>> get_assert("Returns are free.", test)["pass"]
        True
    """
    variables, config = context["vars"], context.get("config") or {}
    source = variables.get(config.get("source", "context"))
    question = variables.get("query") or variables.get("question")
    model, threshold = kept_model(config.get("model")), config.get("threshold")
    (result,) = check([source], [output], model, questions=question, threshold=threshold)
    reason = "\n".join(failures(result)) or result.verdict
    return {"pass": result.verdict == "supported", "score": result.support, "reason": reason}

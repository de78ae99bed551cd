"""Workers, on this machine or on Ray, and how their warnings and errors come back."""

import warnings
from collections.abc import Callable
from typing import Any

from skelsim.errors import SkelsimWarning
from skelsim.model import Model

Work = Callable[[Model, Any], Any]
# A result or an error, and the warnings on the way to it.
Answer = tuple[Any, list[Warning | str]]


def answer(work: Callable[..., Any], *arguments: Any) -> Answer:
    """Do the work in a worker, and keep what the user must hear of it."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SkelsimWarning)
        try:
            result = work(*arguments)
        except Exception as error:
            result = error
    return result, [warning.message for warning in caught]


def result_of(answered: Answer) -> Any:
    """What a worker found, as if it had been done here."""
    result, raised = answered
    for warning in raised:
        warnings.warn(warning, stacklevel=2)
    if isinstance(result, Exception):
        raise result
    return result

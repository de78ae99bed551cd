"""What the shipped models learn beyond a pair's figures: the reasons, and each word's role."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from skelsim.runtime.arrays import Keys
from skelsim.training.inputs.examples import Example

UNKNOWN = -100
# By position, the index in KINDS of each word that differs. None where that is not known.
Marks = Mapping[int, int] | None


@dataclass(frozen=True, slots=True)
class MarkedExample(Example):
    """kind: the index in KINDS of the difference. marks: its words on each side."""

    kind: int = UNKNOWN
    marks: tuple[Marks, Marks] = (None, None)


class RoleExample(NamedTuple):
    """A sentence, and the index in ROLES of each word's role."""

    keys: Keys
    roles: Sequence[int]


@dataclass(frozen=True)
class Data:
    """What a stage learns from and is chosen on. With no pairs, only PNet's roles are trained.

    prior: each word's λ, since the shipped models' reader has no tagger.
    """

    pairs: Sequence[MarkedExample] = ()
    dev: Sequence[Example] = ()
    roles: Sequence[RoleExample] = ()
    dev_roles: Sequence[RoleExample] = ()
    prior: Callable[[Keys], Sequence[float]] | None = None

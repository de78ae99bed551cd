"""Reading a stored JSON file only in a format that this release knows."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from skelsim.config import first_problem
from skelsim.errors import StorageError

Stored = TypeVar("Stored", bound=BaseModel)


def read_versioned(kind: type[Stored], path: Path, newest: int, advice: str) -> Stored:
    """A JSON file with a `format` up to `newest`. The `advice` is for one that is damaged."""
    try:
        stored = json.loads(path.read_bytes())
        version = stored.get("format") if isinstance(stored, dict) else None
        if not isinstance(version, int):
            raise ValueError("it has no format version")
        if version > newest:
            raise StorageError(
                f"{path} is in format {version}, and this release reads up to {newest}. "
                "Upgrade skelsim."
            )
        return kind.model_validate(stored)
    except OSError as error:
        raise StorageError(f"can't read {path}: {error.strerror}.") from None
    except ValidationError as error:
        cause = first_problem(error)
    except ValueError as error:
        cause = f"it is not JSON that skelsim wrote ({error})"
    raise StorageError(f"{path} is damaged: {cause}. {advice}")

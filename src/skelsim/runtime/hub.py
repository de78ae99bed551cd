"""Others' weights, which a model folder names and does not hold."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from skelsim.errors import StorageError


def hub_folder(name: str, files: Sequence[str], variable: str) -> Path:
    """The folder that holds `files` of the repository `name`, which is "hub id@revision".

    That is the folder named by the environment's `variable`, or else the hub's cache.
    """
    if folder := os.environ.get(variable):
        for file in files:
            _check_copy(name, Path(folder), file, variable)
        return Path(folder)
    paths = [_hub_file(name, file, variable) for file in files]
    return paths[0].parents[files[0].count("/")]


def _check_copy(name: str, folder: Path, file: str, variable: str) -> None:
    """Other weights would give other results under the same fingerprint."""
    if not (path := folder / file).is_file():
        raise StorageError(f"{variable} is set, but {path} does not exist.")
    pinned = json.loads(Path(__file__).with_name("pinned.json").read_bytes())
    with path.open("rb") as stream:
        found = hashlib.file_digest(stream, "sha256").hexdigest()
    if found != pinned.get(name, {}).get(file):
        raise StorageError(
            f"{variable} is set, but {path} is not the {file} of {name}: its SHA-256 differs. "
            "Copy that revision again, or unset the variable."
        )


def _hub_file(name: str, file: str, variable: str) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.constants import HF_HUB_CACHE

    hub_id, _, revision = name.partition("@")
    # A model that was used once starts offline, and without importing the hub's HTTP client.
    repository = f"models--{hub_id.replace('/', '--')}"
    if (cached := Path(HF_HUB_CACHE, repository, "snapshots", revision, file)).is_file():
        return cached
    try:
        return Path(hub.hf_hub_download(hub_id, file, revision=revision or None))
    except Exception as error:  # The hub passes on its HTTP client's errors.
        cause = error.__cause__ or error
        raise StorageError(
            f"can't download {file} of {hub_id}: {' '.join(str(cause).split())} "
            f"({type(cause).__name__}). Mend that and try again; or put a copy of the repository "
            f"in a folder and set {variable} to it; or use --model base."
        ) from error

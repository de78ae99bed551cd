"""Others' weights, which a model folder names and does not hold."""

import os
from collections.abc import Sequence
from pathlib import Path

from skelsim.errors import StorageError


def hub_folder(name: str, files: Sequence[str], variable: str) -> Path:
    """The folder that holds `files` of the repository `name`, which is "hub id@revision".

    That is the folder named by the environment's `variable`, or else the hub's cache.
    """
    if folder := os.environ.get(variable):
        for path in (Path(folder, file) for file in files):
            if not path.is_file():
                raise StorageError(f"{variable} is set, but {path} does not exist.")
        return Path(folder)
    paths = [_hub_file(name, file, variable) for file in files]
    return paths[0].parents[files[0].count("/")]


def _hub_file(name: str, file: str, variable: str) -> Path:
    import huggingface_hub as hub

    hub_id, _, revision = name.partition("@")
    # The cache is asked first, so that a model that was used once starts fast and offline.
    cached = hub.try_to_load_from_cache(hub_id, file, revision=revision or None)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hub.hf_hub_download(hub_id, file, revision=revision or None))
    except Exception as error:  # The hub passes on its HTTP client's errors.
        raise StorageError(
            f"can't download {file} of {hub_id} ({type(error).__name__}). Put a copy of that "
            f"repository in a folder and set {variable} to it, or use --model base."
        ) from None

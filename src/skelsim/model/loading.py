"""Finding a model by its name, folder or hub id."""

import os
import re
from functools import cache
from pathlib import Path

from loky import cpu_count

from skelsim.config import Head
from skelsim.errors import InputError, StorageError, warn
from skelsim.model.model import Model
from skelsim.runtime.folder import CONFIG, FILES, JUDGE_FILES, read_config, read_folder

SHIPPED = ("base", "large")
_PRETRAINED = Path(__file__).parent.parent / "pretrained"
_base_config = cache(lambda: read_config(_PRETRAINED / "base" / CONFIG))
ModelLike = Model | str | os.PathLike[str]


def load(model: str | os.PathLike[str] = "base", *, threads: int | None = None) -> Model:
    """Load a model.

    Args:
        model: "base", "large", a model folder, or a Hugging Face hub id as "owner/name" or
            "owner/name@revision". `large` downloads the two models that it builds on, once.
        threads: How many cores to use. By default, all that this process may, within a container's
            CPU quota.

    Returns:
        The model, which threads can share and which can be pickled.

    Raises:
        StorageError: The model is missing, damaged or from a later release, or a download failed.

    Examples:
        >>> skelsim.load("base", threads=1)
        <skelsim.Model base>
    """
    threads = cpu_count() if threads is None else threads
    if threads < 1:
        raise InputError(f"threads must be 1 or more, not {threads}.")
    path = locate(model)
    local = model not in SHIPPED and Path(model).is_dir()
    return Model(read_folder(path), str(path.resolve() if local else model), threads)


def as_model(model: ModelLike | None, threads: int | None = None) -> Model:
    """A loaded model as it is, or else what `load` gives; `base` for None."""
    model = model or "base"
    return load(model, threads=threads) if isinstance(model, str | os.PathLike) else model


def head_of(model: Model, name: str) -> Head:
    """A job's fitted numbers: the model's own, or else those of the shipped `base`."""
    return model._folder.config.heads.get(name) or _base_config().heads[name]


def locate(model: str | os.PathLike[str]) -> Path:
    """The model's folder on this machine, downloaded first if it is on the hub."""
    if model in SHIPPED:
        if Path(model, CONFIG).exists():
            message = f'"{model}" is the shipped model. For the folder here, give ./{model}.'
            warn(message, stacklevel=3)
        return _PRETRAINED / model
    path = Path(model).expanduser()
    if path.is_dir():
        return path
    hub_id = isinstance(model, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*(@[\w./-]+)?", model)
    if not hub_id or path.parent.is_dir():
        raise StorageError(
            f'there is no model "{model}". Give base, large, a model folder or a hub id.'
        )
    from huggingface_hub import snapshot_download

    name, _, revision = str(model).partition("@")
    files = [CONFIG, *FILES, *JUDGE_FILES]
    try:
        return Path(snapshot_download(name, revision=revision or None, allow_patterns=files))
    except Exception as error:  # The hub passes on its HTTP client's errors.
        raise StorageError(
            f'there is no folder "{model}", and no model of that name could be downloaded from '
            f"the hub ({type(error).__name__})."
        ) from None

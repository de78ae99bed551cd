"""The model folder: config.json, weights, vocabulary, word lists and the ONNX graphs."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, ValidationError

from skelsim.config import MODEL_FORMAT, Calibration, ModelConfig, first_problem
from skelsim.errors import StorageError
from skelsim.saving import save_bytes
from skelsim.text.lexicon import LEXICON, Lexicon, stored_lexicon

CONFIG = "config.json"
WEIGHTS = "weights.safetensors"
VOCABULARY = "vocabulary.json"
ENCODER = "encoder.onnx"
COMPARER = "comparer.onnx"
LISTS = "lexicon.json"
FILES = (WEIGHTS, VOCABULARY, ENCODER, COMPARER, LISTS)
# A model that takes a second opinion also has these.
JUDGE = "judge.onnx"
ARBITER = "arbiter.onnx"
JUDGE_FILES = (JUDGE, ARBITER)
# The lists of formats 1 and 2, whose folders hold none. Never edit it.
_EARLY_LISTS = Path(__file__).with_name("early_lexicon.json")
_AGAIN = "Copy or train the model again."

Arrays = dict[str, np.ndarray]
Stored = TypeVar("Stored", bound=BaseModel)


@dataclass(frozen=True)
class Folder:
    """A model folder's contents.

    weights: the network's under "network.", the frozen word tables under "input.".
    graphs: by file name. They name their weights and hold none.
    """

    config: ModelConfig
    weights: Arrays
    vocabulary: str
    graphs: dict[str, bytes]
    lexicon: Lexicon = LEXICON

    def section(self, name: str) -> Arrays:
        """The weights under `name`, without that prefix."""
        prefix = f"{name}."
        return {k.removeprefix(prefix): v for k, v in self.weights.items() if k.startswith(prefix)}

    @property
    def fingerprint(self) -> str:
        """Changes whenever any file that affects a comparison does. Jobs' heads don't."""
        config = self.config
        early = LISTS, _digest(_read(_EARLY_LISTS))
        files = dict(file for file in config.files.items() if file != early)
        parts: list[object] = [config.backbone, files]
        if config.network.relations:
            parts += [config.judge, config.decisions.model_dump()]
        if config.calibration != Calibration():
            parts.append(config.calibration.model_dump())
        return _digest(json.dumps(parts).encode())[:16]


def read_folder(path: Path) -> Folder:
    """Read a model folder, and refuse one that is damaged or from a later release."""
    config = read_config(path / CONFIG)
    names = FILES + JUDGE_FILES * bool(config.judge)
    files = {name: _read(path / name) for name in names if name != LISTS or config.format > 2}
    for name, content in files.items():
        if _digest(content) != config.files.get(name):
            cause = f"its checksum is not the one in {CONFIG}"
            raise StorageError(f"{path / name} is damaged: {cause}. {_AGAIN}")
    weights = safetensors.numpy.load(files.pop(WEIGHTS))
    vocabulary = files.pop(VOCABULARY).decode()
    lists = files.pop(LISTS, None) or _read(_EARLY_LISTS)
    return Folder(config, weights, vocabulary, files, stored_lexicon(lists.decode()))


def write_folder(path: Path, folder: Folder) -> None:
    """Write a model folder. The config comes last: until then, `path` is not a model."""
    files = {
        WEIGHTS: safetensors.numpy.save(folder.weights),
        VOCABULARY: folder.vocabulary.encode(),
        **folder.graphs,
        LISTS: folder.lexicon.to_json().encode(),
    }
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).write_bytes(content)
    digests = {name: _digest(content) for name, content in files.items()}
    write_config(path, folder.config, format=MODEL_FORMAT, files=digests)


def write_config(path: Path, config: ModelConfig, **changes: object) -> None:
    """A model folder's config.json, with these changes."""
    text = config.model_copy(update=changes).model_dump_json(indent=2)
    save_bytes(path / CONFIG, f"{text}\n".encode())


def read_config(path: Path) -> ModelConfig:
    """A model folder's config.json."""
    return read_versioned(ModelConfig, path, MODEL_FORMAT, _AGAIN)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StorageError(f"can't read {path}: {error.strerror}.") from None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_versioned(kind: type[Stored], path: Path, newest: int, advice: str) -> Stored:
    """A JSON file with a `format` up to `newest`. The `advice` is for one that is damaged."""
    try:
        stored = json.loads(_read(path))
        version = stored.get("format") if isinstance(stored, dict) else None
        if not isinstance(version, int):
            raise ValueError("it has no format version")
        if version > newest:
            raise StorageError(
                f"{path} is in format {version}, and this release reads up to {newest}. "
                "Upgrade skelsim."
            )
        return kind.model_validate(stored)
    except ValidationError as error:
        cause = first_problem(error)
    except ValueError as error:
        cause = f"it is not JSON that skelsim wrote ({error})"
    raise StorageError(f"{path} is damaged: {cause}. {advice}")

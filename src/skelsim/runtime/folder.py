"""The model folder: config.json, weights, vocabulary and the ONNX graphs."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy
from pydantic import ValidationError

from skelsim.config import MODEL_FORMAT, Calibration, ModelConfig, first_problem
from skelsim.errors import StorageError
from skelsim.saving import save_bytes

CONFIG = "config.json"
WEIGHTS = "weights.safetensors"
VOCABULARY = "vocabulary.json"
ENCODER = "encoder.onnx"
COMPARER = "comparer.onnx"
FILES = (WEIGHTS, VOCABULARY, ENCODER, COMPARER)
# A model that takes a second opinion also has these.
JUDGE = "judge.onnx"
ARBITER = "arbiter.onnx"
JUDGE_FILES = (JUDGE, ARBITER)

Arrays = dict[str, np.ndarray]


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

    def section(self, name: str) -> Arrays:
        """The weights under `name`, without that prefix."""
        prefix = f"{name}."
        return {k.removeprefix(prefix): v for k, v in self.weights.items() if k.startswith(prefix)}

    @property
    def fingerprint(self) -> str:
        """Changes whenever any file that affects a result does."""
        config = self.config
        parts: list[object] = [config.backbone, config.files]
        if config.network.relations:
            parts += [config.judge, config.decisions.model_dump()]
        if config.calibration != Calibration():
            parts.append(config.calibration.model_dump())
        return _digest(json.dumps(parts).encode())[:16]


def read_folder(path: Path) -> Folder:
    """Read a model folder, and refuse one that is damaged or from a later release."""
    config = _read_config(path / CONFIG)
    files = {name: _read(path / name) for name in FILES + JUDGE_FILES * bool(config.judge)}
    for name, content in files.items():
        if _digest(content) != config.files.get(name):
            raise StorageError(
                f"{path / name} is damaged: its checksum is not the one in {CONFIG}. "
                "Copy or train the model again."
            )
    weights = safetensors.numpy.load(files.pop(WEIGHTS))
    vocabulary = files.pop(VOCABULARY).decode()
    return Folder(config, weights, vocabulary, files)


def write_folder(path: Path, folder: Folder) -> None:
    """Write a model folder. The config comes last: until then, `path` is not a model."""
    files = {
        WEIGHTS: safetensors.numpy.save(folder.weights),
        VOCABULARY: folder.vocabulary.encode(),
        **folder.graphs,
    }
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).write_bytes(content)
    config = folder.config.model_copy(update={"files": {n: _digest(c) for n, c in files.items()}})
    save_bytes(path / CONFIG, f"{config.model_dump_json(indent=2)}\n".encode())


def _read_config(path: Path) -> ModelConfig:
    try:
        stored = json.loads(_read(path))
    except ValueError as error:
        raise StorageError(f"{path} is damaged: it is not JSON ({error}).") from None
    version = stored.get("format") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise StorageError(f"{path} has no format version, so it is not a skelsim model's.")
    if version > MODEL_FORMAT:
        raise StorageError(
            f"{path} is in format {version}, and this release reads up to {MODEL_FORMAT}. "
            "Upgrade skelsim."
        )
    try:
        return ModelConfig.model_validate(stored)
    except ValidationError as error:
        raise StorageError(f"{path} is damaged: {first_problem(error)}.") from None


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StorageError(f"can't read the model's {path}: {error.strerror}.") from None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

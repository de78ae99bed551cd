"""What dedupe has computed about some texts, which holds at any threshold, and its file."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import safetensors.numpy

from skelsim.errors import StorageError, warn
from skelsim.jobs.run import Run, encoded_parts
from skelsim.model import Model
from skelsim.saving import whole_file

# A file's stamp, which ends in its format, holds the digest of the texts and the model.
_ANY_STAMP, _STAMP = "skelsim-dedupe-", "skelsim-dedupe-2"


class PairCache:
    """texts: any to compare against, then from `start` those to de-duplicate. "" is no text.

    within: whether the texts are compared with each other, for want of any to compare against.
    vectors: those of the distinct texts, as far as they are encoded.
    judged: (score, same) by the positions of a text and an earlier one.
    """

    def __init__(self, texts: list[str], against: list[str] | None, model: Model) -> None:
        self.texts, self.start = (against or []) + texts, len(against or [])
        self.within, self.model, self.vectors = against is None, model, model.encode([])
        self.judged: dict[tuple[int, int], tuple[float, float]] = {}

    def encode(self, distinct: list[str], run: Run) -> None:
        """Encode those of the distinct texts that have no vector yet."""
        done, width = self.vectors.shape
        if done == len(distinct):
            return
        vectors = np.empty((len(distinct), width), np.float32)
        vectors[:done] = self.vectors
        for part in encoded_parts(distinct[done:], self.model, run):
            vectors[done : done + len(part)] = part
            done += len(part)
            self.vectors = vectors[:done]


@contextmanager
def kept_in(path: Path, cache: PairCache) -> Iterator[None]:
    """Fill the cache from the file, and write it back, even after Ctrl-C or an error."""
    start = None if cache.within else cache.start
    about = json.dumps([cache.model.fingerprint, start, cache.texts])
    digest = hashlib.sha256(about.encode()).hexdigest()
    if path.exists():
        _read(path, digest, cache)
    with ExitStack() as writing:
        file = writing.enter_context(whole_file(path))
        try:
            yield
        finally:
            if len(cache.vectors) or not any(cache.texts):  # Work not yet begun replaces nothing.
                arrays = {
                    "vectors": cache.vectors,
                    "pairs": np.array(list(cache.judged), np.int64),
                    "judged": np.array(list(cache.judged.values()), np.float64),
                }
                stamps = {_STAMP: digest, "sha256": _checksum(arrays)}
                file.write(safetensors.numpy.save(arrays, stamps))
                writing.close()  # Before an error reaches it, which would discard the file.


def _read(path: Path, digest: str, cache: PairCache) -> None:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            stamps = file.metadata() or {}
            names = ("vectors", "pairs", "judged") if stamps.get(_STAMP) == digest else ()
            arrays = {name: file.get_tensor(name) for name in names}
    except (OSError, safetensors.SafetensorError):
        stamps = {}
    if not any(key.startswith(_ANY_STAMP) for key in stamps):
        raise StorageError(
            f"{path} is damaged, or is not a cache from dedupe. Remove it, or choose another."
        )
    if not arrays:
        cause = "for other texts or another model" if _STAMP in stamps else "from another release"
        warn(f"{path} is {cause}, so it is made anew.")
    elif stamps.get("sha256") != _checksum(arrays):
        warn(f"{path} is damaged: it fails its checksum. It is made anew.")
    else:
        cache.vectors = arrays["vectors"]
        pairs, judged = (map(tuple, arrays[name].tolist()) for name in ("pairs", "judged"))
        cache.judged.update(zip(pairs, judged, strict=True))


def _checksum(arrays: dict[str, np.ndarray]) -> str:
    checksum = hashlib.sha256()
    for name, array in arrays.items():
        checksum.update(f"{name} {array.dtype} {array.shape}".encode())
        checksum.update(array.reshape(-1).data)
    return checksum.hexdigest()

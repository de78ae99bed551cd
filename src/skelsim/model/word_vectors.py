"""A model's vectors of single words, for jobs that match words before they compare texts."""

from collections.abc import Sequence

import numpy as np

from skelsim.model.model import Model
from skelsim.runtime.readers import SubwordReader


def word_vectors(model: Model, keys: Sequence[str]) -> np.ndarray:
    """(words, dimensions). A vector's length is the word's weight: about 0.2 for "the"."""
    reader = model._runtime.reader
    if isinstance(reader, SubwordReader):
        return reader.word_vectors(keys)
    return model._embed([(key,) for key in keys])

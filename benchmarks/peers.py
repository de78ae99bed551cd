"""The tools that the benchmarks measure skelsim against."""

import logging
import os
from pathlib import Path
from typing import Any

import numpy as np

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
ONNX_MINILM = "Xenova/all-MiniLM-L6-v2"


def sentence_transformer() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM, device="cpu")


def wordllama() -> Any:
    """The default model, from the files that come in the package."""
    import wordllama

    # The import turns logging on for everyone, and with it the other peers' progress bars.
    logging.getLogger().setLevel(logging.WARNING)
    return wordllama.WordLlama.load(
        cache_dir=Path(wordllama.__file__).parent, disable_download=True
    )


def nli_cross_encoder() -> Any:
    """Its classes are contradiction, entailment and neutral, in that order."""
    from sentence_transformers import CrossEncoder

    return CrossEncoder("cross-encoder/nli-deberta-v3-xsmall", device="cpu")


class OnnxMiniLM:
    """all-MiniLM-L6-v2 under ONNX Runtime, in batches of 32 sorted by length."""

    def __init__(self) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(hf_hub_download(ONNX_MINILM, "tokenizer.json"))
        self.tokenizer.enable_padding()
        self.session = onnxruntime.InferenceSession(hf_hub_download(ONNX_MINILM, "onnx/model.onnx"))

    def encode(self, texts: list[str]) -> np.ndarray:
        vectors = np.empty((len(texts), 384), np.float32)
        order = np.argsort([len(text) for text in texts])
        for rows in np.split(order, range(32, len(texts), 32)):
            encodings = self.tokenizer.encode_batch([texts[row] for row in rows])
            ids = np.array([encoding.ids for encoding in encodings])
            mask = np.array([encoding.attention_mask for encoding in encodings])
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            vectors[rows] = (self.session.run(None, inputs)[0] * mask[..., None]).sum(1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

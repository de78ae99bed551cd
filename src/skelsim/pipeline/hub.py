"""The teachers' files, from the Hugging Face hub."""

from pathlib import Path

from huggingface_hub import snapshot_download
from tokenizers import Tokenizer


def download(repo: str, revision: str) -> Path:
    """The folder of a hub model, with its weights as safetensors."""
    files = ["*.json", "*.txt", "*.model", "model.safetensors"]
    return Path(snapshot_download(repo, revision=revision, allow_patterns=files))


def read_tokenizer(folder: Path) -> Tokenizer:
    """A model's tokenizer, set to neither pad nor truncate."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer

"""Putting a job's fitted numbers into a model folder."""

from pathlib import Path

from skelsim.config import Head
from skelsim.runtime.folder import CONFIG, read_config, write_config


def write_head(path: Path, name: str, head: Head) -> None:
    """Add a job's head to a model folder, or replace it."""
    config = read_config(path / CONFIG)
    write_config(path, config, heads=dict(sorted((config.heads | {name: head}).items())))

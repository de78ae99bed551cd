"""Pairs of natural sentences: mined, generated, and labelled by teacher models."""

from skelsim.pipeline.natural.pairs import NaturalPair, natural_pairs

__all__ = ["NaturalPair", "natural_pairs"]

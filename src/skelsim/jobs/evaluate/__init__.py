"""Holding a model against labelled pairs."""

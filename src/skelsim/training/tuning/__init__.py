"""Adapting a stored model to the pairs of a user."""

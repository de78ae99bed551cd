"""Sorting texts into loose groups."""

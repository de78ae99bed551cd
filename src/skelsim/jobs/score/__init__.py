"""Scoring every pair of a file."""

"""Whole jobs on users' texts and files: score, search, dedupe and evaluate."""

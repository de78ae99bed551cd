"""Sentence similarity that sees who does what to whom, and says why."""

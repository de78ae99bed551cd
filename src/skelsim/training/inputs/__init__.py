"""What a network is trained on: examples from labelled files, and the frozen word tables."""

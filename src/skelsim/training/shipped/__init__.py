"""Building `base` and `large`: python -m skelsim.training.shipped --help"""

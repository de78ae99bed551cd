"""Building `base` and `large`: python -m skelsim.pipeline --help"""

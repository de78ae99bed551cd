from skelsim.pipeline.natural import natural_pairs as natural_pairs

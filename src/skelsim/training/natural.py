from skelsim.pipeline.natural import NaturalPair as NaturalPair
from skelsim.pipeline.natural import natural_pairs as natural_pairs

from skelsim.pipeline.tagger import train_tagger as train_tagger

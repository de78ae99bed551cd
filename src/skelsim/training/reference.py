from skelsim.pipeline.reference import write_reference as write_reference

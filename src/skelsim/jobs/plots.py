from skelsim.jobs.evaluate.plots import plot_evaluation as plot_evaluation

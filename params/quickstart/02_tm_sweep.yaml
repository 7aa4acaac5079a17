# The rule book and the expansion sweep on the bundled sample: the notebook's defaults.
dataset: sample

# A draft book for the bundled sample, edited in the workbench.
dataset: sample

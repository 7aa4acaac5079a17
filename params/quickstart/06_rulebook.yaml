# The rule book of the bundled sample, with the page that `clausewise train` writes.
dataset: sample

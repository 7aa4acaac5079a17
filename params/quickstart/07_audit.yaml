# The audit of a rule model that is trained on the bundled sample.
budget: 3000

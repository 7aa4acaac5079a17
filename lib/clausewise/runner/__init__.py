"""Running notebooks with papermill, and the pages and commands around them."""

# The metadata key, in a notebook or one of its outputs, that says why the notebook was skipped.
SKIPPED = "clausewise_skipped"
# The metadata key that marks an output as one of the notebook's findings.
FINDING = "clausewise_finding"

"""Running notebooks with papermill, and the pages and commands around them."""

# The metadata key, in a notebook or one of its outputs, that says why the notebook was skipped.
SKIPPED = "clausewise_skipped"

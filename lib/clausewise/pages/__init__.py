"""The pages that the commands write, and their figures."""

PAGE = "index.html"
# The metadata key, in a notebook or one of its outputs, that says why the notebook was skipped.
SKIPPED = "clausewise_skipped"
# The metadata key that marks an output as one of the notebook's findings.
FINDING = "clausewise_finding"
# The environment variable that tells a notebook's page where its folder will be, once the run has ended well.
DESTINATION = "CLAUSEWISE_DESTINATION"

# The first epochs of reproduce-trec, at full size, on our engine and on pyTsetlinMachine.
# That library needs the 'reference' extra. It takes no seed, so its figures vary between runs.
dataset: trec
test_on: 452  # the paper's figures suggest that it tested on the last 452 training questions
classifier:
  fuzzy: false
  stems: false
  n_clauses: 2000
  vote_limit: 80
  specificity: 9.0
  max_features: 6000
  n_epochs: 3
  voting_epochs: 1
  weighted: false
  drop: 0.0
  present_start: 127
  selection: frequency
  pairs: false
neighbours: [0]
similarities: []
variants:
  pyTsetlinMachine: {engine: pytsetlinmachine}
seeds: [0]
validation_share: 0.0
last_epochs: 3
average_epochs: true
term_counts: []
label_counts: []
read_rules: false

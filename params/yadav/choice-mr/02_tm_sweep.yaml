# Readings of the plain machine of Yadav et al. (2021) on MR, scored on a fifth of the training texts.
# It never reads the test set. The candidates are the best of choice-trec.
dataset: mr
test_on: training
validation_share: 0.0
classifier:
  fuzzy: false
  stems: false
  n_clauses: 3000
  max_features: 5000
  n_epochs: 12
  voting_epochs: 1
  drop: 0.0
  present_start: 127
  selection: frequency
  pairs: false
neighbours: []
similarities: []
variants:
  "weighted, T=8000, s=3": {weighted: true, vote_limit: 8000, specificity: 3.0}
  "weighted, T=2000, s=2": {weighted: true, vote_limit: 2000, specificity: 2.0}
  "weighted, T=8000, s=2": {weighted: true, vote_limit: 8000, specificity: 2.0}
seeds: [0]
last_epochs: 5
average_epochs: true
term_counts: []
label_counts: []
read_rules: false

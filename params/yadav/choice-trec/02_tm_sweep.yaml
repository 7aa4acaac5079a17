# Readings of the plain machine of Yadav et al. (2021) on TREC, scored on a fifth of the training texts.
# It never reads the test set. TREC is the furthest from its published figure, so it has the most candidates.
dataset: trec
test_on: training
validation_share: 0.0
classifier:
  fuzzy: false
  stems: false
  n_clauses: 2000
  max_features: 6000
  n_epochs: 30
  voting_epochs: 1
  drop: 0.0
  present_start: 127
  selection: frequency
  pairs: false
neighbours: []
similarities: []
variants:
  "unweighted, T=800, s=3": {weighted: false, vote_limit: 800, specificity: 3.0}
  "weighted, T=80, s=3": {weighted: true, vote_limit: 80, specificity: 3.0}
  "weighted, T=8000, s=9": {weighted: true, vote_limit: 8000, specificity: 9.0}
  "weighted, T=800, s=3": {weighted: true, vote_limit: 800, specificity: 3.0}
  "weighted, T=2000, s=3": {weighted: true, vote_limit: 2000, specificity: 3.0}
  "weighted, T=8000, s=3": {weighted: true, vote_limit: 8000, specificity: 3.0}
  "weighted, T=800, s=2": {weighted: true, vote_limit: 800, specificity: 2.0}
  "weighted, T=2000, s=2": {weighted: true, vote_limit: 2000, specificity: 2.0}
  "weighted, T=8000, s=2": {weighted: true, vote_limit: 8000, specificity: 2.0}
seeds: [0]
last_epochs: 5
average_epochs: true
term_counts: []
label_counts: []
read_rules: false

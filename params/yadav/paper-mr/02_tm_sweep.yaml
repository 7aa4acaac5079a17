# The protocol of Yadav et al. (2021) on MR. docs/results.md gives its cost.
# The paper does not give its epochs, and has no validation texts: here a tenth are held out to choose.
dataset: mr
vectors: glove.42B.300d
classifier:
  fuzzy: false
  stems: false
  n_clauses: 3000
  vote_limit: 80
  specificity: 9.0
  max_features: 5000
  n_epochs: 100
  voting_epochs: 1
  weighted: false
  drop: 0.0
  present_start: 127
  selection: frequency
  pairs: false
seeds: [0, 1, 2, 3, 4]
last_epochs: 50
average_epochs: true
term_counts: []
label_counts: []

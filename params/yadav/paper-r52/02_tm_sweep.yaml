# The protocol of Yadav et al. (2021) on R52. docs/results.md gives its cost.
# The paper does not give its epochs, and has no validation texts: here a tenth are held out to choose.
dataset: r52
vectors: glove.42B.300d
classifier:
  fuzzy: false
  stems: false
  n_clauses: 1500
  vote_limit: 80
  specificity: 9.0
  max_features: 6000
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

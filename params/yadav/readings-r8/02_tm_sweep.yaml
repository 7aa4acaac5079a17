# Single changes to the plain machine of Yadav et al. (2021) on R8: does any give their figure?
# One seed and 30 epochs. Every change is reported, and none becomes a default.
dataset: r8
classifier:
  fuzzy: false
  stems: false
  n_clauses: 2500
  vote_limit: 80
  specificity: 9.0
  max_features: 5000
  n_epochs: 30
  voting_epochs: 1
  weighted: false
  drop: 0.0
  present_start: 127
  selection: frequency
  pairs: false
neighbours: [0]
similarities: []
variants:
  chi-squared: {selection: chi2}
  no stop words: {stop_words: english}
  weighted, T=8000: {weighted: true, vote_limit: 8000}
seeds: [0]
validation_share: 0.0
last_epochs: 10
average_epochs: true
term_counts: []
label_counts: []
read_rules: false

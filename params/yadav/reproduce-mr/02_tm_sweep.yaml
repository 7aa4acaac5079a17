# Do the stated settings of Yadav et al. (2021) give their figure for the plain machine on MR?
# One seed, scored as in the paper by the mean of the last 50 epochs.
dataset: mr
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
neighbours: [0]
similarities: []
seeds: [0]
validation_share: 0.0
last_epochs: 50
average_epochs: true
term_counts: []
label_counts: []
read_rules: false

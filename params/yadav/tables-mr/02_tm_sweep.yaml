# Tables 1 and 2 of Yadav et al. (2021) on MR: their stated settings, with every k and threshold.
# Less than paper-mr: fewer epochs and seeds, and spaCy's 300-d vectors stand in for GloVe.
dataset: mr
vectors: spacy:en_core_web_lg
classifier:
  fuzzy: false
  stems: false
  n_clauses: 3000
  vote_limit: 80
  specificity: 9.0
  max_features: 5000
  n_epochs: 20
  voting_epochs: 1
  weighted: false
  drop: 0.0
  present_start: 127
  selection: frequency
  pairs: false
seeds: [0, 1, 2]
last_epochs: 5
average_epochs: true
term_counts: []
label_counts: []
similar_texts: []
read_rules: false

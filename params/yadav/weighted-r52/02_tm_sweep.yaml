# Tables 1 and 2 of Yadav et al. (2021) on R52, in our reading: weighted clauses, T=8000 and s=2.
# The paper states T=80 and s=9, without weights; choice-trec and choice-mr chose it. spaCy's vectors stand in for GloVe.
dataset: r52
vectors: spacy:en_core_web_lg
classifier:
  fuzzy: false
  stems: false
  n_clauses: 1500
  weighted: true
  vote_limit: 8000
  specificity: 2.0
  max_features: 6000
  n_epochs: 30
  voting_epochs: 1
  drop: 0.0
  present_start: 127
  selection: frequency
  pairs: false
  calibration: 0.0
seeds: [0, 1, 2]
one_seed: [k=3, k=5, k=10, φ=0.5, φ=0.6, φ=0.7, φ=0.8, φ=0.9]
last_epochs: 3
average_epochs: true
term_counts: []
label_counts: []
similar_texts: []
read_rules: false

# MR with our defaults: the rule book, and the expansion of Yadav et al. (2021).
# spaCy's 300-d vectors stand in for GloVe. The cap on the vocabulary is the paper's.
dataset: mr
vectors: spacy:en_core_web_lg
max_features: 5000
show_texts: false

# R8 with our defaults: the rule book, and every k and threshold of Yadav et al. (2021).
# spaCy's 300-d vectors stand in for GloVe. Low thresholds are slow, so they get one seed.
dataset: r8
term_counts: [100, 250, 500]
vectors: spacy:en_core_web_lg
classifier: {}
one_seed: [φ=0.5, φ=0.6]
label_counts: [500]
rule_counts: []
example: The bank raised its lending rate as the dollar fell.

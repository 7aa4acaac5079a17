# R8 with our defaults: the rule book, and the expansion of Yadav et al. (2021).
# spaCy's 300-d vectors stand in for GloVe. Thresholds are slow, so there are two, with one seed.
dataset: r8
term_counts: [100, 250, 500]
vectors: spacy:en_core_web_lg
classifier: {}
similarities: [0.7, 0.8]
one_seed: [φ=0.7, φ=0.8]
label_counts: [500]
rule_counts: []
example: The bank raised its lending rate as the dollar fell.

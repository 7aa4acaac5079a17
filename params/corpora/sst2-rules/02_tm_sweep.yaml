# SST-2 with our defaults: the rule book, the machine and the quick baselines.
dataset: sst2
term_counts: [100, 250, 500]
vectors: spacy:en_core_web_lg
classifier: {}
neighbours: [0, 10]
similarities: []
label_counts: [500]
rule_counts: []

# Banking77 with our defaults: the rule book, the machine and the quick baselines.
dataset: banking77
term_counts: [200, 500, 1500]
vectors: spacy:en_core_web_lg
classifier: {}
neighbours: [0, 10]
similarities: []
label_counts: [385, 770]
teacher: intfloat/e5-small-v2
rule_counts: []
example: Someone stole my wallet with the card in it.

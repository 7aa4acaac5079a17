# The networks of 04_sst2_distill.yaml, whose settings must be repeated here for its fits to be reused.
# All 1,077 sentences are audited. The word vectors get the paper's 1,000 LIME samples, and every network also 100.
# The Tsetlin Machines are cheap, so they also get the paper's folds.
dataset: sst2
word2vec: word2vec-nltk-sample
vectors: spacy:en_core_web_lg
bert: google-bert/bert-base-uncased
training:
  word2vec: {rates: [0.002], epochs: 6, batch_size: 50}
  GloVe: {rates: [0.001], epochs: 6, batch_size: 50}
  BERT static: {epochs: 4}
  BERT fine-tuned: {epochs: 1}
show_texts: false
n_sentences: null
n_samples: 1000
n_encoder_samples: 100
n_rule_sentences: null
n_rule_samples: 1000
n_rule_folds: 5
rule_settings:
  default: {}
  high drop: {drop: 0.9, n_clauses: 1024}
  "high drop, L=8": {drop: 0.9, n_clauses: 1024, fuzzy: 8}
  "high drop, L=12": {drop: 0.9, n_clauses: 1024, fuzzy: 12}

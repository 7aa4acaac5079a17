# The networks of 04_sst2_distill.yaml, whose settings must be repeated here for its fits to be reused.
# All 1,077 sentences are audited. The word vectors get the paper's 1,000 LIME samples, and every system also 100.
dataset: sst2
word2vec: word2vec-nltk-sample
vectors: spacy:en_core_web_lg
bert: google-bert/bert-base-uncased
leave_out: [BERT fine-tuned]
training:
  word2vec: {rates: [0.002], epochs: 6, batch_size: 50}
  GloVe: {rates: [0.001], epochs: 6, batch_size: 50}
  BERT static: {epochs: 4}
show_texts: false
n_sentences: null
n_samples: 1000
n_encoder_samples: 100
rule_settings: {}

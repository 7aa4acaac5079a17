# The protocol of Gupta et al.: every A-but-B sentence, with 1,000 LIME samples. Use a GPU or a cluster.
# The networks are those of 04_sst2_distill.yaml, whose settings must be repeated here, elmo included.
dataset: sst2
word2vec: word2vec-google-news-300
vectors: glove.840B.300d
elmo: null
bert: google-bert/bert-base-uncased
training:
  word2vec: {rates: [0.00005], epochs: 200, patience: 5, decay: 0.95}
  GloVe: {rates: [0.00005], epochs: 200, patience: 5, decay: 0.95}
  ELMo: {rates: [0.0001], encoder_rate: 0.0001, epochs: 200, patience: 2, decay: 0.95}
  BERT: {rates: [0.00005], encoder_rate: 0.00005, epochs: 200, patience: 2, decay: 0.95}
n_folds: 5
n_inner: 3
random_state: 3435
show_texts: false
n_sentences: null
n_samples: 1000
n_rule_sentences: null
n_rule_samples: 1000
n_rule_folds: 5

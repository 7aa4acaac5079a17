# The protocol of Gupta et al., with a fresh encoder for every fit and each outer fold scored once.
# It trains 15 networks for each of the sixteen systems and downloads about 4 GB: use a GPU or a cluster.
# For the ELMo rows, set elmo to a folder with the options and weights of the 5.5B model.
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

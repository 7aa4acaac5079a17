# Gupta et al. on SST-2 with bert-base-uncased itself: the eight word-vector networks, and the two on static BERT.
# To fine-tune BERT too, add --set 'leave_out=[]'. docs/results.md gives the cost.
# Less than the paper: 2 outer folds, few epochs, no ELMo, and spaCy's vectors stand in for GloVe.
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

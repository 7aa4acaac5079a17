# Gupta et al. on SST-2: twelve of the sixteen networks, and their audits. It takes about three core-hours, nearly all
# for BERT. Add --set bert=null to leave that out.
# Less than the paper: 2 outer folds with one stopping split, few epochs at higher learning rates, no ELMo,
# and a stand-in for GloVe. docs/sentiment.md says where to get the vectors.
# 05_percy.yaml must repeat these settings.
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

# Gupta et al. on SST-2, at a size that suits two cores: twelve of the sixteen networks, and their audits.
# Less than the paper: 2 outer folds with one stopping split, few epochs at higher learning rates, no ELMo,
# and stand-ins for GloVe and BERT. docs/sentiment.md says where to get the vectors.
# 05_percy.yaml must repeat these settings.
dataset: sst2
word2vec: word2vec-nltk-sample
vectors: spacy:en_core_web_lg
bert: sentence-transformers/paraphrase-MiniLM-L3-v2
training:
  word2vec: {rates: [0.002], epochs: 6, batch_size: 50}
  GloVe: {rates: [0.001], epochs: 6, batch_size: 50}
  BERT static: {epochs: 4}
  BERT fine-tuned: {encoder_rate: 0.0001, epochs: 1}
show_texts: false

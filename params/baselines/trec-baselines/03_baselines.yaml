# The quick baselines on TREC, and the most accurate network on word vectors of trec-networks.
# GloVe in 50 dimensions stands in for 300.
dataset: trec
max_terms: 500
vectors: glove.6B.50d
systems: [
  Majority class, Naive Bayes, TF-IDF+LR, Linear SVM, Linear SVM (stems), NBSVM, fastText, fastText (bigrams),
  LEAM,
  ]
one_seed: [Majority class, TF-IDF+LR, Linear SVM, Linear SVM (stems), fastText, fastText (bigrams), LEAM]
show_texts: false

# The quick baselines on MR, and the most accurate network on word vectors of mr-networks.
# GloVe in 50 dimensions stands in for 300.
dataset: mr
max_terms: 500
vectors: glove.6B.50d
systems: [
  Majority class, Naive Bayes, TF-IDF+LR, Linear SVM, Linear SVM (stems), NBSVM, fastText, fastText (bigrams),
  Bi-LSTM,
  ]
one_seed: [Majority class, TF-IDF+LR, Linear SVM, Linear SVM (stems), fastText, fastText (bigrams), Bi-LSTM]
show_texts: false

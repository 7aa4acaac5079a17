# The quick baselines on R52.
# GloVe in 50 dimensions stands in for 300.
dataset: r52
max_terms: 1000
vectors: glove.6B.50d
systems: [
  Majority class, Naive Bayes, TF-IDF+LR, Linear SVM, Linear SVM (stems), NBSVM, fastText, fastText (bigrams),
  ]
one_seed: [Majority class, TF-IDF+LR, Linear SVM, Linear SVM (stems), fastText, fastText (bigrams)]
show_texts: false

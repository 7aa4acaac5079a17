# The linear, fastText and encoder baselines on Banking77.
dataset: banking77
max_terms: 1500
vectors: glove.6B.50d
systems: [
  Majority class, Naive Bayes, TF-IDF+LR, Linear SVM, Linear SVM (stems), NBSVM, fastText, fastText (bigrams),
  MiniLM+LR,
  ]
one_seed: [Majority class, TF-IDF+LR, Linear SVM, Linear SVM (stems), fastText, fastText (bigrams), MiniLM+LR]
show_texts: false

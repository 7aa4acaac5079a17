# Our two models beside the linear baselines on Banking77. It takes about a minute, and needs no vectors.
dataset: banking77
max_terms: 1500
expanded_k: 0
systems: [Naive Bayes, TF-IDF+LR, Linear SVM, Linear SVM (stems), NBSVM]
one_seed: [Rule book, Majority class, TF-IDF+LR, Linear SVM]
show_texts: false

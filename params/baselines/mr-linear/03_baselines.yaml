# Our two models beside the linear baselines on MR. It takes about a minute, and needs no vectors.
dataset: mr
max_terms: 500
expanded_k: 0
systems: [Naive Bayes, TF-IDF+LR, Linear SVM, Linear SVM (stems), NBSVM]
one_seed: [Rule book, Majority class, TF-IDF+LR, Linear SVM]
show_texts: false

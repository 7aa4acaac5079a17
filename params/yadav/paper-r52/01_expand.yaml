# R52 with the paper's vectors (a download of nearly 2 GB) and its cap on the vocabulary.
dataset: r52
vectors: glove.42B.300d
max_features: 6000
show_texts: false

# MR with the paper's vectors (a download of nearly 2 GB) and its cap on the vocabulary.
dataset: mr
vectors: glove.42B.300d
max_features: 5000
show_texts: false

# A fine-tuned encoder on Banking77, with one seed. MiniLM stands in for BERT.
dataset: banking77
max_terms: 1500
expanded_k: 0
bert: sentence-transformers/all-MiniLM-L6-v2
systems: [BERT]
seeds: [0]
show_texts: false

# A fine-tuned encoder on SST-2, with one seed. MiniLM stands in for BERT.
dataset: sst2
max_terms: 500
expanded_k: 0
bert: sentence-transformers/all-MiniLM-L6-v2
systems: [BERT]
seeds: [0]
show_texts: false

# A public sentiment model on SST-2's 210 A-but-B test sentences. It was trained on the other splits.
dataset: sst2
model: distilbert/distilbert-base-uncased-finetuned-sst-2-english
n_sentences: null
n_samples: 300
show_texts: false

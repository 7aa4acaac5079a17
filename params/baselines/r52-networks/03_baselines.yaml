# The slow baselines on R52, with one seed. They take about two hours of one core; a stopped run resumes.
# GloVe in 50 dimensions stands in for 300, and MiniLM for BERT.
dataset: r52
vectors: glove.6B.50d
bert: sentence-transformers/all-MiniLM-L6-v2
systems: [
  MiniLM+LR, PV-DBOW, PV-DM, SWEM, LEAM, CNN-rand, CNN-non-static, LSTM, LSTM (pretrain), Bi-LSTM,
  LSTM (2 layers), Transformer, Graph-CNN-C, S2GC, FP+Transformer, BERT,
  ]
seeds: [0]
show_texts: false

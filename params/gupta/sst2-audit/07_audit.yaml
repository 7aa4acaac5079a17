# DistilBERT, our models and the SVM, audited side by side on SST-2's test set.
dataset: sst2
model: distilbert/distilbert-base-uncased-finetuned-sst-2-english
compare: [RuleClassifier, RuleClassifier with contrast, RuleBook, linear SVM]
show_texts: false

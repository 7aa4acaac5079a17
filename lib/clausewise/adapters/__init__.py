"""Any model as a function from texts to class probabilities."""

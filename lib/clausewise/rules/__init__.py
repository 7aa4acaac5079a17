"""RuleClassifier, its explanations and its model file."""

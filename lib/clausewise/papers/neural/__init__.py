"""The torch toolkit: the training loop, encoders, ELMo and the CNN."""

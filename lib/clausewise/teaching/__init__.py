"""Passing what a pretrained model knows to a model that runs without it."""

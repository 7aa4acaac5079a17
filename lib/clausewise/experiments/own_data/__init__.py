"""Checking models on a user's own table: what notebook 06 and `clausewise evaluate` measure."""

"""Trials, their store and their workers."""

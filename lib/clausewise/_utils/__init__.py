"""Checks, files, optional extras and escaping."""

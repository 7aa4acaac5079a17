"""Tsetlin Machines over Boolean matrices."""

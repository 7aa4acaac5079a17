"""Behavioural tests of a classifier, and PERCY."""

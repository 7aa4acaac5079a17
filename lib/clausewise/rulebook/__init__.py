"""Wording: the rule language, learning, the rule file and its exports."""

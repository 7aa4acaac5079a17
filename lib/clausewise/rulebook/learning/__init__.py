"""Learning a rule book from labelled texts."""

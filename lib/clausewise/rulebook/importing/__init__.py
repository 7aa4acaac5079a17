"""Rules that people already have: keyword sheets and Scopus queries, from any table."""

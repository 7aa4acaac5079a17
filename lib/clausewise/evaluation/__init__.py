"""How good a model is on a user's own table, and what is wrong with it."""

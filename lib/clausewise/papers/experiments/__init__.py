"""Each notebook's trials, and their statistics."""

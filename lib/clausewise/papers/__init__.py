"""The two papers' experiments. Only `lab` imports them."""

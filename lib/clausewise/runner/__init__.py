"""Running notebooks with papermill, and their parameters."""

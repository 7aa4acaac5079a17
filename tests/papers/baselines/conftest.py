import runpy
from pathlib import Path

# The toy corpus, vectors and BERT of the neural tests serve here too.
shared = runpy.run_path(str(Path(__file__).parents[1] / "neural" / "conftest.py"))
reviews, small_vectors, small_bert = (shared[name] for name in ("reviews", "small_vectors", "small_bert"))

"""Time the first and second load of word vectors: `python tools/benchmarks/vector_loading.py [VECTORS]`."""

import os
import sys
import tempfile
import time

from clausewise import load_vectors
from clausewise.data.downloads import fetch
from clausewise.data.vectors import DOWNLOADS


def main(source="glove.6B.50d"):
    path = fetch(DOWNLOADS[source]) if source in DOWNLOADS else source
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CLAUSEWISE_CACHE"] = cache
        for load in ("first", "second"):
            wall, cpu = time.perf_counter(), time.process_time()
            n_words = len(load_vectors(path))
            seconds.append(time.perf_counter() - wall)
            cpu = time.process_time() - cpu
            print(f"{load} load of {n_words:,} words: {seconds[-1]:.2f} s ({cpu:.2f} s of CPU)")
    print(f"The second is {seconds[0] / seconds[1]:.0f} times as fast.")


if __name__ == "__main__":
    main(*sys.argv[1:])

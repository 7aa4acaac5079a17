"""Random draws for the kernels."""

import numpy as np
from numba import njit

inlined = njit(forceinline=True, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)


@inlined
def mix(seed: np.uint64, index: int) -> np.uint64:
    """Return draw `index` of the SplitMix64 stream `seed`. It has no state for threads to share."""
    z = np.uint64(seed) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def below(draw: np.uint64, limit: int) -> np.int64:
    """Turn a draw into a uniform integer under `limit`, which is at most 2**32."""
    return np.int64(((np.uint64(draw) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))

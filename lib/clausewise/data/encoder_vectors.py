"""Static word vectors from a contextual encoder. Needs the `neural` extra."""

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from clausewise.data.huggingface import load_encoder, token_ids, token_limit, unpadded_batches

DIMENSIONS = 128
_MAX_TOKENS = 32


def _encode(encoder: str, words: list[str]) -> np.ndarray:
    """Encode each word as a text of its own, and average the last layer over its tokens."""
    network, tokenizer = load_encoder(encoder)
    tokens = token_ids(tokenizer, words, min(_MAX_TOKENS, token_limit(network, tokenizer)))
    matrix = np.zeros((len(words), network.config.get_text_config().hidden_size), dtype=np.float32)
    with torch.inference_mode():
        for rows, inputs in unpadded_batches(tokens, network.device):
            matrix[rows] = network(**inputs).last_hidden_state.mean(dim=1).numpy()
    return matrix


def distil(encoder: str, words: list[str]) -> np.ndarray:
    """Return a unit vector for each word, of at most `DIMENSIONS` principal components.

    An encoder's outputs share a large common direction, which makes any two words look alike. The principal
    components are centred, so unrelated words get a cosine near 0 and a threshold means something.
    """
    if len(words) < 2:
        raise ValueError("Distilling vectors needs at least two different words.")
    matrix = normalize(_encode(encoder, words))
    components = PCA(min(DIMENSIONS, *matrix.shape), svd_solver="covariance_eigh")
    return normalize(components.fit_transform(matrix))

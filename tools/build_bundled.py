"""Rebuild the bundled word vectors: `python tools/build_bundled.py`. Needs the `neural` extra.

No benchmark corpus has a say in the choice of words.
"""

import argparse
import re
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from sklearn.preprocessing import normalize
from transformers import AutoTokenizer

from clausewise._utils.files import replacing
from clausewise.data.corpora import load_corpus
from clausewise.data.encoder_vectors import distil
from clausewise.data.vectors import BUNDLED, load_vectors, pack_words

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_JUDGEMENTS = """
    superb delightful charming witty gripping poignant hilarious exquisite enjoyable heartwarming masterful
    delicious cozy sturdy courteous dull tedious clumsy pretentious dreadful bland incoherent unfunny
    forgettable soggy flimsy filthy rude overpriced annoying
"""


def _evaluative(glove: KeyedVectors, candidates: list[str], count: int) -> list[str]:
    """Return the candidates nearest to words of praise and blame, which news text makes look rare."""
    cosines = normalize(glove[candidates]) @ normalize(glove[_JUDGEMENTS.split()]).T
    closeness = np.sort(cosines, axis=1)[:, -3:].mean(axis=1)
    return [candidates[index] for index in np.argsort(-closeness, kind="stable")[:count]]


def choose_words() -> list[str]:
    """Choose about 20,000 everyday words, in GloVe's order of frequency."""
    glove = load_vectors("glove.6B.50d")
    ranked = [word for word in glove.index_to_key[:80_000] if re.fullmatch(r"[a-z]{2,}", word)]
    # Past its first few thousand words GloVe is full of names. GPT-2's vocabulary keeps case, so a word that
    # it has in lower case (after Ġ, its space) is not a name. Its short tokens are mostly parts of words.
    web = AutoTokenizer.from_pretrained("openai-community/gpt2").get_vocab()
    everyday = [word for word in ranked[:30_000] if f"Ġ{word}" in web and len(word) > 3]
    sample = re.findall(r"[a-z]+", " ".join(load_corpus("sample").pooled.text).lower().replace("n't", ""))
    marks = [word for word in glove.index_to_key[:1_000] if re.fullmatch(r"'[a-z]+|n't|\d{1,2}", word)]
    words = {*ranked[:4_000], *everyday, *_evaluative(glove, ranked, 6_500), *sample, *marks}
    return sorted(words, key=lambda word: (glove.key_to_index.get(word, len(glove)), word))


def main() -> None:
    """Write the vectors, one byte to a number."""
    parser = argparse.ArgumentParser(description="Rebuild the bundled word vectors.")
    parser.add_argument("--output", type=Path, default=BUNDLED, help="the .npz file to write")
    output = parser.parse_args().output
    words = choose_words()
    matrix = distil(ENCODER, words)
    quantised = np.round(127 * matrix / np.abs(matrix).max(axis=1, keepdims=True)).astype(np.int8)
    with replacing(output) as scratch:
        np.savez_compressed(scratch, words=pack_words(words), matrix=quantised)
    print(f"{len(words):,} words, {matrix.shape[1]} dimensions, {output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()

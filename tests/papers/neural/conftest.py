import numpy as np
import pytest

WORDS = {"negative": ["dull"], "positive": ["good"]}
FILLER = ["the", "film", "plot", "cast", "is", "a", "very", "story"]


@pytest.fixture(scope="session")
def reviews():
    """A corpus in which one word decides the label, and in a fifth of the texts "but" overrules another."""
    import pandas as pd

    from clausewise.data.corpora import Corpus

    rng = np.random.default_rng(0)

    def clause(label):
        return " ".join(rng.permutation([*rng.choice(FILLER, rng.integers(3, 5)), rng.choice(WORDS[label])]))

    rows = []
    for number in range(240):
        label, other = ("negative", "positive") if number % 2 else ("positive", "negative")
        rows.append((f"{clause(other)} but {clause(label)}" if number % 5 == 0 else clause(label), label))
    table = pd.DataFrame(rows, columns=["text", "label"])
    return Corpus("reviews", table[:200], table[200:])


@pytest.fixture(scope="session")
def small_vectors():
    from gensim.models import KeyedVectors

    words = [*FILLER, *WORDS["negative"], *WORDS["positive"], "but", "unseen"]
    vectors = KeyedVectors(16)
    vectors.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 16)))
    return vectors


@pytest.fixture(scope="session")
def small_bert(tmp_path_factory):
    """The folder of a randomly initialised BERT of toy size."""
    transformers = pytest.importorskip("transformers")
    from clausewise.papers.neural.training import seeded

    folder = tmp_path_factory.mktemp("small-bert")
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "but",
        *FILLER,
        *WORDS["negative"],
        *WORDS["positive"],
    ]
    transformers.BertTokenizer(vocab={word: row for row, word in enumerate(words)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2}
    with seeded(0):
        config = transformers.BertConfig(vocab_size=len(words), max_position_embeddings=40, **sizes)
        transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def elmo_folder(real_data, tmp_path_factory):
    """The options and weights of AllenNLP's toy ELMo."""
    folder = tmp_path_factory.mktemp("toy-elmo")
    for name in ("options.json", "lm_weights.hdf5"):
        (folder / name).write_bytes((real_data / "elmo" / name).read_bytes())
    return folder

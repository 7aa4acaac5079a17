import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

torch = pytest.importorskip("torch")

from clausewise.papers.baselines import bert, graph_cnn, heads  # noqa: E402
from clausewise.papers.baselines.recipes import recipe_for  # noqa: E402
from clausewise.papers.baselines.recurrent import LastState  # noqa: E402
from clausewise.papers.neural.encoders import TransformerEncoder  # noqa: E402
from clausewise.papers.neural.pretrained import find_pretrained  # noqa: E402
from clausewise.papers.neural.training import Batch, Examples, pad, predict_logits, seeded, train_network  # noqa: E402

TEXTS = ["the film is good but the plot is very dull", "good cast", "cast good", ""]
ON_WORDS = ["cnn", "lstm", "bi-lstm", "deep-lstm", "fp+deep-lstm", "transformer", "fp+transformer"]
BAGS = ["swem", "graph-cnn"]


@pytest.fixture
def build(small_vectors, small_bert):
    def network(architecture, weights=small_vectors):
        with seeded(0):
            return recipe_for(architecture, weights, TEXTS, ["Good film", "zzqx"]).network.eval()

    return network


@pytest.mark.parametrize("architecture", [*ON_WORDS, *BAGS, "leam", "bert", "lguided-1", "lguided-3"])
def test_padding_changes_nothing(architecture, build, small_bert):
    on_bert = architecture.startswith(("bert", "lguided"))
    network = (
        build(architecture, find_pretrained("transformer", small_bert)) if on_bert else build(architecture)
    )
    texts = network.encoder.prepare(TEXTS)
    together = predict_logits(network, texts)
    np.testing.assert_allclose(together, [predict_logits(network, [text])[0] for text in texts], atol=1e-5)
    if architecture in ON_WORDS + BAGS:
        assert np.allclose(together[1], together[2], atol=1e-6) == (architecture in BAGS)


def test_the_bi_lstm_equals_torchs_own_on_packed_sequences(build):
    network = build("bi-lstm")
    inputs, lengths = pad(network.encoder.prepare(TEXTS[:3]), network)
    vectors, (ahead, behind) = network.encoder(inputs, lengths), network.features.ways
    reference = torch.nn.LSTM(16, 128, batch_first=True, bidirectional=True)
    reference.load_state_dict(
        ahead.state_dict() | {f"{key}_reverse": value for key, value in behind.state_dict().items()}
    )
    _, (states, _) = reference(torch.nn.utils.rnn.pack_padded_sequence(vectors, lengths, batch_first=True))
    torch.testing.assert_close(network.features(vectors, lengths), torch.cat(list(states), dim=1))


@pytest.mark.parametrize("layers", [1, 2])
def test_an_untrained_lstm_still_feels_the_first_of_a_hundred_tokens(layers):
    torch.manual_seed(0)
    vectors = torch.randn(1, 100, 16, requires_grad=True)
    LastState(16, 128, 100, layers)(vectors, torch.tensor([100])).sum().backward()
    influence = vectors.grad[0].norm(dim=1)
    assert influence[0] > influence[-1] / 100


@given(arrays(float, (2, 3, 4), elements=st.integers(-9, 9)))
def test_the_projection_is_orthogonal(pair):
    features, common = torch.tensor(pair)
    left = heads.project_away(features, common)
    np.testing.assert_allclose((left * common).sum(dim=1), 0, atol=1e-9)
    np.testing.assert_allclose((left * (features - left)).sum(dim=1), 0, atol=1e-9)
    np.testing.assert_allclose(heads.project_away(left, common), left, atol=1e-9)


def test_gradient_reversal_grows_within_each_epoch(build, monkeypatch):
    x = torch.tensor([2.0], requires_grad=True)
    heads.reverse_gradient(x, 0.4).backward()
    assert heads.reverse_gradient(x, 0.4).item() == 2 and x.grad.item() == pytest.approx(-0.4)

    network, strengths = build("fp+transformer"), []
    monkeypatch.setattr(heads, "reverse_gradient", lambda x, strength: strengths.append(strength) or x)
    for elapsed in (0, 0.5, 0.99, 1):
        network.loss(
            Batch(None, *pad(network.encoder.prepare(TEXTS), network), torch.tensor([0, 1, 0, 1]), elapsed)
        )
    assert strengths == [0.05, 0.4, 1.0, 0.05]


@pytest.mark.parametrize(("architecture", "mixes"), [("transformer", False), ("fp+transformer", True)])
def test_a_normalised_batch_holds_texts_of_all_lengths(architecture, mixes, build):
    network, n_lengths = build(architecture), []
    examples = Examples(network.encoder.prepare(TEXTS[:2] * 20), np.array([0, 1] * 20))

    def loss(batch):
        n_lengths.append(len(batch.lengths.unique()))
        return network.loss(batch)

    with seeded(0):
        optimiser = torch.optim.SGD(network.parameters(), 0.01)
        train_network(network, optimiser, examples, examples, epochs=1, patience=1, batch_size=20, loss=loss)
    assert n_lengths == [2 if mixes else 1] * 2


def test_chebyshev_terms_match_the_dense_formula():
    rng = np.random.default_rng(0)
    laplacian, signals = graph_cnn.scaled_laplacian(rng.normal(size=(40, 5))), rng.random((40, 3))
    assert (laplacian != 0).sum(axis=1).min() >= 16 and not laplacian.diagonal().any()
    values, basis = np.linalg.eigh(laplacian.toarray().astype(float))
    assert values.min() == pytest.approx(-1, abs=1e-5)
    angles = np.arccos(values.clip(-1, 1))
    expected = np.stack([basis * np.cos(k * angles) @ basis.T @ signals for k in range(5)])
    np.testing.assert_allclose(graph_cnn.chebyshev_terms(laplacian, signals), expected, atol=1e-4)


def test_leam_starts_from_the_class_names_and_classifies_them(build, small_vectors):
    network = build("leam")
    np.testing.assert_allclose(
        network.class_vectors[0].detach(), small_vectors[["good", "film"]].mean(axis=0)
    )
    batch = Batch(None, *pad(network.encoder.prepare(TEXTS), network), torch.tensor([0, 1, 0, 1]), 0)
    on_texts = torch.nn.functional.cross_entropy(network(batch.inputs, batch.lengths), batch.targets)
    on_classes = -network.output(network.class_vectors).log_softmax(dim=1).diagonal().mean()
    torch.testing.assert_close(network.loss(batch), on_texts + on_classes)


def test_label_guided_pooling_follows_its_definition(build, small_bert):
    network = build("lguided-3", find_pretrained("transformer", small_bert))
    batch = pad(network.encoder.prepare(TEXTS[:1]), network)
    tokens = network.encoder(*batch)[0]
    cosines = torch.cosine_similarity(tokens[:, None], network.prototypes[-1, 1][None], dim=2)
    pooled = network.pooled(*batch)
    assert pooled.shape == (1, 3, 2, 16)
    torch.testing.assert_close(pooled[0, -1, 1], cosines.amax(dim=1).softmax(dim=0) @ tokens)


def test_sentence_vectors_are_normalised_means(small_bert):
    network = bert.SentenceVectors(TransformerEncoder(find_pretrained("transformer", small_bert))).eval()
    texts = network.encoder.prepare(TEXTS)
    mean = network.encoder(*pad(texts[1:2], network))[0].mean(dim=0).detach()
    np.testing.assert_allclose(predict_logits(network, texts)[1], mean / mean.norm(), atol=1e-6)

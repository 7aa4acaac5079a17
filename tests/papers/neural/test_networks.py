import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip("torch")

from clausewise.papers.neural import frozen  # noqa: E402
from clausewise.papers.neural.cnn import KimCNN  # noqa: E402
from clausewise.papers.neural.encoders import WordTable  # noqa: E402
from clausewise.papers.neural.training import (  # noqa: E402
    Batch,
    Examples,
    pad,
    predict_logits,
    seeded,
    train_network,
)
from clausewise.papers.sentiment.fitting import DistillationLoss, teacher_shift  # noqa: E402


def small_cnn(n_outputs=1, **options):
    with seeded(0):
        return KimCNN(WordTable(list("abcdefgh"), 8), 8, n_outputs, **options)


@given(st.lists(st.lists(st.integers(0, 8), max_size=12), min_size=1, max_size=6))
def test_a_prediction_does_not_depend_on_its_batch(texts):
    network, texts = small_cnn(), [torch.tensor(text, dtype=torch.long) for text in texts]
    alone = np.concatenate([predict_logits(network, [text]) for text in texts])
    np.testing.assert_allclose(predict_logits(network, texts), alone, atol=1e-6)


def test_teacher_is_the_rule_weighted_student():
    network = small_cnn()
    network.output.weight.data *= 20
    whole, part = network.encoder.prepare(["a b c d e f", "e f"])
    logits = predict_logits(network, [whole, part])
    p, b = torch.tensor(logits).softmax(dim=1).numpy()
    truth = np.array([(2 - b[1]) / 2, (1 + b[1]) / 2])
    q = p * np.exp(-6 * (1 - truth))  # Hu et al.'s definition, at C = 6, which is a gain of 3
    shift = teacher_shift(network, [part, None], gain=3)
    assert abs(shift[0]) > 0.1
    assert logits[0, 1] + shift[0] == pytest.approx(np.log(q[1] / q[0]), abs=1e-5)
    assert shift[1] == 0


@pytest.mark.parametrize("elapsed", [0, 2.5, 1000])
def test_distillation_gradient_treats_the_teacher_as_a_constant(elapsed):
    network = small_cnn()
    network.dropout.p = 0
    *texts, part = network.encoder.prepare(["a b c d e f", "g h", "e f"])
    logit = predict_logits(network, texts)[:, 1]
    p, q = (1 / (1 + np.exp(-z)) for z in (logit, logit + teacher_shift(network, [part, None], 12)))
    targets, pi = np.array([1, 0]), 1 - 0.95**elapsed
    batch = Batch(np.arange(2), *pad(texts, network), torch.tensor(targets), elapsed)
    DistillationLoss(network, [part, None], gain=12, decay=0.95)(batch).backward()
    expected = np.mean((1 - pi) * (p - targets) + pi * (p - q))
    assert network.output.bias.grad.item() == pytest.approx(expected, abs=1e-5)
    assert network.training


def test_training_stops_early_and_restores_its_best_epoch():
    network = small_cnn(2, max_norm=0.5)
    texts, targets = network.encoder.prepare(["a b", "c d"] * 20), np.array([0, 1] * 20)
    validation = Examples(texts, 1 - targets)  # the more it learns, the worse it scores
    optimiser = torch.optim.SGD(network.parameters(), lr=0.5)
    start = network.output.weight.detach().clone()
    seen = []

    def loss(batch):
        if batch.elapsed == 1:
            seen.append(network.output.weight.detach().clone())
        return network.loss(batch)

    with seeded(0):
        train = Examples(texts, targets)
        history = train_network(
            network, optimiser, train, validation, epochs=9, patience=2, batch_size=4, loss=loss
        )
    assert history == [0, 0, 0]
    assert torch.equal(network.output.weight, seen[0]) and not torch.equal(seen[0], start)
    assert network.output.weight.norm(dim=1).max() <= 0.5 + 1e-6


def test_seeding_leaves_the_callers_state_alone():
    before = torch.get_rng_state(), torch.get_num_threads()
    with seeded(1):
        torch.rand(3)
    assert torch.equal(before[0], torch.get_rng_state()) and before[1] == torch.get_num_threads()


def test_frozen_outputs_are_computed_once_and_mended_when_damaged(empty_cache, monkeypatch):
    encoder, calls, encode = small_cnn().encoder, [], frozen._encode
    monkeypatch.setattr(frozen, "_encode", lambda *given: calls.append(1) or encode(*given))
    texts = encoder.prepare(["a b c", "", "h"])

    def check(n_calls):
        for text, vectors in zip(texts, frozen.frozen_outputs(encoder, texts), strict=True):
            assert torch.equal(vectors, encoder.table(text))
        assert len(calls) == n_calls

    check(1)
    check(1)
    next(empty_cache.glob("encoded/*.safetensors")).write_bytes(b"cut")
    check(2)
    encoder.table.weight.data[1] += 1
    check(3)

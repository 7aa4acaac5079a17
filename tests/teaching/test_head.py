import numpy as np

from clausewise.teaching.head import fit_head, stratified_folds


def clusters(n_each, seed):
    """Points around twelve centres, of which a few labelled ones give a poor idea."""
    centres, codes = np.random.default_rng(0).normal(size=(12, 30)), np.tile(np.arange(12), n_each)
    return centres[codes] + 1.4 * np.random.default_rng(seed).normal(size=(len(codes), 30)), codes


def test_unlabelled_texts_improve_the_head():
    (vectors, codes), (test, answers), more = clusters(3, 1), clusters(50, 2), clusters(50, 3)[0]
    alone, helped = (
        np.mean(fit_head(vectors, codes, others).logits(test).argmax(axis=1) == answers)
        for others in (more[:0], more)
    )
    assert helped > alone + 0.05


def test_neighbours_that_mislead_are_ignored():
    vectors, _ = clusters(40, 1)
    vectors[:, 0] = np.random.default_rng(0).normal(size=len(vectors))
    codes = (vectors[:200, 0] > 0).astype(int)
    alone, beside = (fit_head(vectors[:200], codes, others) for others in (vectors[:0], vectors[200:]))
    np.testing.assert_allclose(beside.weights, alone.weights)


def test_held_out_answers_are_not_those_of_a_head_that_saw_the_labels():
    vectors, codes = np.random.default_rng(0).normal(size=(60, 200)), np.arange(60) % 2
    head = fit_head(vectors, codes, vectors[:0])
    assert (head.logits(vectors).argmax(axis=1) == codes).all()
    assert np.mean(head.held_out_codes == codes) < 0.7


def test_every_class_stays_in_training_whichever_fold_is_held_out():
    codes = np.array([0, 1, 1, 2, 2, 2, 2, 2, 2])
    folds = stratified_folds(codes)
    assert all(set(codes[folds != fold]) == {0, 1, 2} for fold in range(5))

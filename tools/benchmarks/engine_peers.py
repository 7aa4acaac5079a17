"""Print green-tsetlin's and tmu's seconds per row as JSON. engine.py runs this in their environment."""

import json
import sys
import time

import numpy as np

if __name__ == "__main__":
    import green_tsetlin
    from tmu.models.classification.vanilla_classifier import TMClassifier

    data = np.load(sys.argv[1])
    n_clauses, vote_limit, specificity, n_classes = data["shape"].tolist()
    X, y = data["X"].astype(np.uint8), data["y"].astype(np.uint32)
    half = len(y) // 2

    # Its clauses are shared among the classes, so it gets as many in all.
    shape = X.shape[1], int(n_clauses * n_classes), int(n_classes)
    green = green_tsetlin.TsetlinMachine(*shape, specificity, int(vote_limit), boost_true_positives=True)
    for rows in (slice(half), slice(half, None)):
        trainer = green_tsetlin.Trainer(green, "uniform", n_jobs=1, n_epochs=1, seed=1, progress_bar=False)
        trainer.set_train_data(X[rows], y[rows])
        trainer.set_eval_data(X[:1], y[:1])
        trainer.train()

    tmu = TMClassifier(int(n_clauses), int(vote_limit), specificity, seed=1)
    y[0] = n_classes - 1  # it counts the classes in its first rows
    tmu.fit(X[:half].astype(np.uint32), y[:half])
    began = time.perf_counter()
    tmu.fit(X[half:].astype(np.uint32), y[half:])
    taken = {"green-tsetlin": trainer.results["train_time_of_epochs"][0], "tmu": time.perf_counter() - began}
    print(json.dumps({name: total / half for name, total in taken.items()}))

"""Estimate the CPU time of one epoch of the networks that the report leaves out.

Each is fitted for one epoch on two random samples of the training texts. The difference between the two times
leaves out building the network, and is scaled to the whole corpus. It writes benchmarks/network_costs.csv.
"""

import time
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from clausewise import lab, load_corpus

CORPORA = ["R8", "R52"]
SYSTEMS = ["Lguided-BERT-1", "Lguided-BERT-3", "FP+LSTM"]
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL, LARGE = 16, 112
TABLE = Path(__file__).parents[2] / "outputs/report/benchmarks/network_costs.csv"


def seconds(system, texts):
    began = time.process_time()
    system.set_params(epochs=1).fit(texts.text, texts.label)
    return time.process_time() - began


def main():
    minutes = {}
    for name, system in lab.baseline_systems(SYSTEMS, bert=ENCODER).items():
        system.load()
        for corpus in CORPORA:
            train = load_corpus(corpus).train.sample(frac=1, random_state=0)
            with threadpool_limits(1):
                small = min(seconds(system, train[:SMALL]) for _ in range(2))  # the first fit warms up
                each = (seconds(system, train[:LARGE]) - small) / (LARGE - SMALL)
            minutes.setdefault(corpus, {})[name] = round(each * len(train) / 60, 1)
    table = pd.DataFrame(minutes).rename_axis("CPU minutes an epoch")
    TABLE.parent.mkdir(exist_ok=True)
    table.to_csv(TABLE)
    print(table)


if __name__ == "__main__":
    main()

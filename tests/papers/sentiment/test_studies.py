"""Notebooks 04 and 05 with the parameters that their defaults leave unused. The cells run in this process."""

from contextlib import suppress

import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest

from clausewise.runner.plans import bundled


@pytest.mark.filterwarnings("ignore:.*non-interactive")
def test_several_seeds_and_an_encoder_with_fewer_samples(reviews, small_bert, tmp_path):
    reviews.pooled[["text", "label"]].to_csv(tmp_path / "reviews.csv", index=False, header=False)
    values = {
        "dataset": str(tmp_path / "reviews.csv"),
        "header": False,
        "bert": str(small_bert),
        "seeds": [0, 1],
        "leave_out": ["word2vec", "GloVe fine-tuned", "BERT fine-tuned"],
        "training": {name: {"epochs": 1} for name in ("GloVe", "BERT")},
        "n_sentences": 4,
        "n_samples": 12,
        "n_encoder_samples": 6,
        "rule_settings": {},
        "n_jobs": 1,
        "output_dir": tmp_path,
    }
    for name in ("04_sst2_distill", "05_percy"):
        names = {}
        with plt.rc_context({"backend": "agg"}), suppress(SystemExit):
            for cell in nbformat.read(bundled("notebooks") / f"{name}.ipynb", as_version=4).cells:
                if cell.cell_type == "code":
                    exec(cell.source, names)
                if "parameters" in cell.metadata.get("tags", ()):
                    names |= values
        plt.close("all")

    accuracy = pd.read_csv(tmp_path / "sentiment_accuracy.csv", index_col=0)
    assert (len(accuracy), accuracy.index[0]) == (5, "bundled vectors, static")
    assert accuracy["all texts seed sd"].isna().tolist() == [False] * 4 + [True]
    for table in ("percy", "percy_alike"):
        systems = pd.read_csv(tmp_path / f"{table}.csv").system
        assert (systems.str.endswith("seed 1").sum(), systems.iloc[-1]) == (4, "majority class")
    assert {"percy.svg", "percy_claims.tex", "versions.txt"} <= {path.name for path in tmp_path.iterdir()}

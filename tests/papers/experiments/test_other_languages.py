"""Notebooks 01 to 03 on texts that the vectors do not cover. Their cells run in this process, for speed."""

from contextlib import suppress

import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest

from clausewise.runner.plans import bundled

QUICK = {"n_jobs": 1, "seeds": [0], "term_counts": [], "read_rules": False, "systems": ["Naive Bayes"]}


@pytest.mark.filterwarnings("ignore:.*non-interactive")
@pytest.mark.parametrize(
    ("name", "notice", "result"),
    [
        ("01_expand", "The vectors cover 0.0% of the tokens", "classes.csv"),
        ("02_tm_sweep", "Expansion was not tried", "tm_settings.csv"),
        ("03_baselines", "The expanded machine is left out", "baseline_accuracy.csv"),
    ],
)
def test_a_chinese_file_gets_a_report_without_expansion(name, notice, result, tmp_path, capsys):
    words = {"好评": "很好吃", "差评": "太慢了"}
    rows = [(chr(0x4E00 + number) + word, label) for label, word in words.items() for number in range(30)]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / "reviews.csv", index=False)
    values = QUICK | {"dataset": str(tmp_path / "reviews.csv"), "output_dir": tmp_path, "display": print}
    names = {}
    with plt.rc_context({"backend": "agg"}), suppress(SystemExit):
        for cell in nbformat.read(bundled("notebooks") / f"{name}.ipynb", as_version=4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
            if "parameters" in cell.metadata.get("tags", ()):
                names |= values
    plt.close("all")
    assert notice in capsys.readouterr().out
    assert "k=3" not in (tmp_path / result).read_text(encoding="utf-8")

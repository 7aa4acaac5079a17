"""The front page of the project's own report, from its studies' result tables. `make results` runs it."""

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from clausewise._utils.files import replacing
from clausewise.data.published import published
from clausewise.figures.comparison import plot_intervals
from clausewise.figures.style import use_style
from clausewise.runner.pages import markdown_page

sys.path.insert(0, str(Path(__file__).parent))
from sentiment_tables import SentimentTables

PAPER = ("r8", "r52", "mr", "trec")
CORPORA = (*PAPER, "sst2")
PLAIN = "Tsetlin Machine"


def write_front_page(folder: Path) -> None:
    """Write README.md, which links the notebooks, index.html, which links their pages, and a figure."""
    results = _Results(folder)
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), undefined=StrictUndefined)
    text = templates.get_template("front_page.md.j2").render(
        results=results, sentiment=SentimentTables(folder)
    )
    page = markdown_page("Results", re.sub(r"\.ipynb\)", ".html)", text))
    for name, content in {"README.md": text + "\n", "index.html": page}.items():
        with replacing(folder / name) as scratch:
            scratch.write_text(content, encoding="utf-8")
    with replacing(folder / "accuracy.png") as scratch:
        results.figure().savefig(scratch, format="png", dpi=110)


def markdown(table: pd.DataFrame) -> str:
    """Write a table of strings, its index first."""
    table = table.fillna("").reset_index()
    rows = [list(table.columns), ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)


def _cells(
    table: pd.DataFrame, value: str, ends: Iterable[str] = ("low", "high"), times: int = 1
) -> pd.Series:
    """Give "76.1 (75.0 to 77.2)" for each row."""
    numbers = times * table[[value, *ends]].dropna(subset=value)
    return numbers.apply(
        lambda row: ("{:.1f} ({:.1f} to {:.1f})" if row.notna().sum() == 3 else "{:.1f}").format(*row), axis=1
    )


def _beside(ours: pd.Series, theirs: pd.Series) -> pd.Series:
    return ours + theirs.reindex(ours.index).map(" *[{:.1f}]*".format, na_action="ignore").fillna("")


def _title(corpus: str) -> str:
    return corpus.upper().replace("SST2", "SST-2")


class _Results:
    """Each public method gives one part of the page."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _read(self, study: str, table: str, index: int | list[int] = 0) -> pd.DataFrame:
        study = re.sub(r"^sst2-(baselines|sweep)$", "sst2-rules", study).removesuffix("-sweep")
        return pd.read_csv(self.folder / study / f"{table}.csv", index_col=index)

    def _across(self, corpora: Iterable[str], title: str, column: Callable[[str], pd.Series]) -> str:
        table = pd.concat({_title(corpus): column(corpus) for corpus in corpora}, axis=1, sort=False)
        return markdown(table.rename_axis(title))

    def _headline(self, corpus: str) -> pd.DataFrame:
        systems = self._read(f"{corpus}-baselines", "baseline_accuracy")
        systems = systems.reindex([PLAIN, "TF-IDF+LR", "Linear SVM", "BERT"])
        small = self._read(f"{corpus}-sweep", "tm_rule_counts", [0, 1]).xs(200, level="size")
        names = {
            PLAIN: "clausewise, defaults",
            "BERT": "MiniLM, fine-tuned",
            "compact rules": "clausewise, 200 rules",
            "decision tree": "Decision tree, 200 leaves",
            "L1 linear": "L1 linear, 200 weights",
        }
        return pd.concat([systems, small])[["accuracy", "low", "high"]].rename(names)

    def headline(self) -> str:
        def column(corpus: str) -> pd.Series:
            table = self._headline(corpus)
            return _cells(table, "accuracy").reindex(table.index, fill_value="not run")

        return self._across(CORPORA, "Test accuracy", column)

    def figure(self) -> plt.Figure:
        use_style()
        figure, axes = plt.subplots(1, len(CORPORA), sharey=True, figsize=(10, 2.9))
        for ax, corpus in zip(axes, CORPORA, strict=True):
            table = self._headline(corpus)
            plot_intervals({"all": table}, xlabel="", ax=ax)
            ours = np.flatnonzero(table.index.str.startswith("clausewise"))
            ax.plot(table.accuracy.iloc[ours], ours, "s", color="C1")
            ax.set_title(_title(corpus))
        figure.supxlabel("Test accuracy (%), with 95% interval; each corpus has its own scale", fontsize=10)
        return figure

    def settings(self) -> str:
        def column(corpus: str) -> pd.Series:
            table = self._read(corpus, "tm_settings")
            cells = _cells(table, "test")
            cells[table.validation.idxmax()] = f"**{cells[table.validation.idxmax()]}**"
            return _beside(cells, table.published)

        return self._across(PAPER, "Setting", column)

    def readings(self) -> str:
        def column(corpus: str) -> pd.Series:
            table = self._read(f"reproduce-{corpus}", "tm_settings")
            theirs = pd.Series({"*Published*": f"*{table.published['k=0']:.1f}*"})
            return pd.concat([theirs, _cells(table, "last_epochs", ()).rename({"k=0": "as stated"})])

        return self._across(PAPER, "Reading", column)

    def stated_gaps(self) -> str:
        rows = {corpus: self._read(f"reproduce-{corpus}", "tm_settings").loc["k=0"] for corpus in PAPER}
        return ", ".join(
            f"{row.last_epochs - row.published:+.1f} on {_title(corpus)}" for corpus, row in rows.items()
        )

    def search(self) -> str:
        def column(corpus: str) -> pd.Series:
            means = self._read(f"search-{corpus}", "tm_settings").test
            changes = (means.drop("k=0") - means["k=0"]).map("{:+.1f}".format)
            return pd.concat([pd.Series({"The defaults": f"{means['k=0']:.1f}"}), changes])

        return self._across(CORPORA, "Change", column)

    def few_labels(self) -> str:
        def column(corpus: str) -> pd.Series:
            table = self._read(f"{corpus}-sweep", "tm_label_counts", [0, 1]).loc[500]
            gains = _cells(table, "gain", ("gain low", "gain high")).add_prefix("Gain from ")
            return pd.concat([_cells(table.loc[["k=0"]], "accuracy"), gains])

        return self._across(CORPORA, "500 labels", column)

    def baselines(self) -> str:
        def column(corpus: str) -> pd.Series:
            table = self._read(f"{corpus}-baselines", "baseline_accuracy")
            return _beside(_cells(table, "accuracy"), table.published)

        table = pd.concat({_title(corpus): column(corpus) for corpus in PAPER}, axis=1, sort=False)
        order = self._read("trec-baselines", "baseline_accuracy").index
        return markdown(table.loc[order].fillna("not run").rename_axis("System"))

    def shortfalls(self) -> str:
        found = []
        for corpus in PAPER:
            table = self._read(f"{corpus}-baselines", "baseline_accuracy")
            gaps = table.accuracy - table.published
            found += [f"{name} on {_title(corpus)} ({gap:+.1f})" for name, gap in gaps[gaps < -3].items()]
        return ", ".join(found) or "none"

    def other_published(self) -> str:
        rows = published().query("table in ['3', '4'] and system.str.contains('phi|Dragos')")
        return "; ".join(
            f"{row.system.replace('phi', 'φ')} on {row.dataset}, {row.accuracy:.1f}"
            for row in rows.itertuples()
        )

    def expansion_claims(self) -> str:
        def column(corpus: str) -> pd.Series:
            both = [self._read(corpus, "tm_claims"), self._read(f"{corpus}-baselines", "baseline_claims")]
            claims = pd.concat(both)
            return "**" + claims.verdict + "**: " + claims.evidence

        return self._across(PAPER, "Claim", column)

    def pages(self) -> str:
        studies = sorted(path for path in self.folder.iterdir() if path.is_dir())
        links = {
            study.name: ", ".join(
                f"[{file.stem}]({study.name}/{file.name})" for file in sorted(study.glob("*.ipynb"))
            )
            for study in studies
        }
        return markdown(
            pd.Series(links, name="Notebooks, with their tables beside them").rename_axis("Study").to_frame()
        )


if __name__ == "__main__":
    write_front_page(Path(sys.argv[1]))

"""The front page's comparison of our two models with their rivals."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from markdown_tables import Tables, cells

from clausewise.papers.figures.comparison import plot_intervals
from clausewise.papers.figures.rules import plot_growth

TITLES = {"r8": "R8", "r52": "R52", "mr": "MR", "trec": "TREC", "sst2": "SST-2", "banking77": "Banking77"}
BOOK, MACHINE = "Rule book", "Fuzzy Tsetlin Machine"
SVM = "Linear SVM (stems)"
# The encoder of the slow baselines' studies stands in for BERT.
_STAND_INS = {name: name.replace("BERT", "MiniLM") for name in ("BERT", "Lguided-BERT-1", "Lguided-BERT-3")}
_EXAMPLE = ["terminate_account", "lost_or_stolen_card"]
_HEADLINE = {
    BOOK: "RuleBook",
    MACHINE: "RuleClassifier",
    SVM: "Linear SVM, stems",
    "NBSVM": "NBSVM",
    "fastText (bigrams)": "fastText, bigrams",
    "MiniLM+LR": "MiniLM, frozen",
    "MiniLM": "MiniLM, fine-tuned",
    "Majority class": "Majority class",
}


def listed(names: list[str]) -> str:
    """Give "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def across(columns: dict[str, pd.Series], title: str) -> pd.DataFrame:
    """Set one column for each corpus side by side."""
    return pd.concat(columns, axis=1, sort=False).rename(columns=TITLES).rename_axis(title)


class ModelTables(Tables):
    def sweep(self, corpus: str, table: str, index: int | list[int] = 0) -> pd.DataFrame:
        """Read a table of notebook 02, run with our defaults."""
        return self.read("sst2-rules" if corpus == "sst2" else corpus, table, index)

    def baselines(self, corpus: str, table: str) -> pd.DataFrame:
        """Read a table of notebook 03, run with our two models and the linear baselines."""
        return self.read(f"{corpus}-linear", table)

    def systems(self, corpus: str) -> pd.DataFrame:
        """Give the scores of those systems, and of the slower baselines that ran on a corpus."""
        quick = {"sst2": "sst2-rules", "banking77": corpus}.get(corpus, f"{corpus}-baselines")
        slow = pd.concat([self.read(study, "baseline_accuracy") for study in (quick, f"{corpus}-networks")])
        slow = slow[~slow.index.str.contains("Tsetlin Machine")]
        slow = slow.rename(lambda name: name.replace("all-MiniLM-L6-v2", "MiniLM")).rename(_STAND_INS)
        table = pd.concat([self.baselines(corpus, "baseline_accuracy"), slow])
        return table[~table.index.duplicated()]

    def _headline(self, corpus: str) -> pd.DataFrame:
        return self.systems(corpus).reindex(list(_HEADLINE)).rename(_HEADLINE)

    def headline(self) -> pd.DataFrame:
        """Give bare accuracies, for the README."""
        columns = {c: self._headline(c).accuracy.map("{:.1f}".format, na_action="ignore") for c in TITLES}
        table = across(columns, "Test accuracy (%)").fillna("not run")
        precise = self.precise().query("Book == 'Precise'").Accuracy.str.split().str[0]
        table.loc["RuleBook, precise"] = precise.reindex(table.columns)
        return table.iloc[[-1, *range(len(table) - 1)]].rename({"RuleBook": "RuleBook, plain"})

    def example(self) -> pd.DataFrame:
        """Give every rule for two intents of Banking77's precise book, for the README."""
        rules = self.read("benchmarks", "banking77_rules").loc[_EXAMPLE]
        rules = rules.assign(rule="`" + rules.rule + "`", precision=rules.precision.map("{:.2f}".format))
        return rules.rename(columns=str.capitalize).rename_axis("Label")

    def accuracies(self) -> pd.DataFrame:
        table = across({c: cells(self._headline(c), "accuracy") for c in TITLES}, "Test accuracy")
        table = table.reindex(_HEADLINE.values()).fillna("not run")
        spreads = [self.systems(corpus)["seed sd"][MACHINE] for corpus in TITLES]
        table.loc["*RuleClassifier: standard deviation of 3 seeds*"] = [f"{sd:.1f}" for sd in spreads]
        table.loc["*RuleBook: terms allowed*"] = [f"{self._largest(c)['size'].max():,}" for c in TITLES]
        return table

    def precise(self) -> pd.DataFrame:
        """Give the benchmark of precise books as it stands."""
        return pd.read_csv(self.folder / "benchmarks/rulebook_precise.csv", index_col=0, dtype=str)

    def mean(self, system: str) -> float:
        """Give a system's accuracy, averaged over the corpora."""
        return np.mean([self.systems(corpus).accuracy[system] for corpus in TITLES])

    def _leads(self, system: str) -> pd.DataFrame:
        """Give, for each corpus, the paired lead of one of our models over the best linear model."""
        return pd.DataFrame({c: self.baselines(c, "baseline_leads").loc[system] for c in TITLES}).T

    def _machine_over(self, rival: str) -> pd.DataFrame:
        theirs = pd.DataFrame({corpus: self.systems(corpus).loc[rival] for corpus in TITLES}).T
        return _reversed(theirs)

    def leads(self) -> pd.DataFrame:
        rows = {
            "RuleClassifier vs linear SVM, stems": _lead_cells(self._machine_over(SVM)),
            "RuleClassifier vs best linear model": _lead_cells(self._leads(MACHINE)),
            "RuleBook vs best linear model": _lead_cells(self._leads(BOOK)),
            "*The best linear model*": self._leads(BOOK).rival,
        }
        return pd.DataFrame(rows).T[list(TITLES)].rename(columns=TITLES).rename_axis("Paired difference")

    def machine_standing(self, rival: str | None = None) -> str:
        """Say where the machine is ahead of a rival, by default of the best linear model."""
        return _standing(self._machine_over(rival) if rival else self._leads(MACHINE))

    def book_gap(self) -> str:
        gaps = -self._leads(BOOK).lead
        return f"{gaps.min():.1f} to {gaps.max():.1f}"

    def encoder_gaps(self) -> str:
        accuracies = pd.DataFrame({corpus: self.systems(corpus).accuracy for corpus in TITLES})
        gaps = accuracies.loc["MiniLM"] - accuracies.loc[MACHINE]
        return f"{gaps.min():.1f} to {gaps.max():.1f}"

    def _largest(self, corpus: str) -> pd.DataFrame:
        sizes = self.sweep(corpus, "book_sizes")
        return sizes[sizes["size"] == sizes["size"].max()]

    def small_models(self) -> pd.DataFrame:
        return pd.read_csv(self.folder / "benchmarks/rulebook_rivals.csv", index_col=0, dtype=str)

    def precise_behind(self) -> str:
        """Name the corpora on which a rival of its size is more accurate than the precise book."""
        table = self.small_models().apply(pd.to_numeric, errors="coerce")
        best = table.loc["Refitted L1":].max()
        return listed(list(best.index[best > table.loc["Precise book"]]))

    def _book_over_rival(self) -> pd.DataFrame:
        rivals = {corpus: self._largest(corpus).drop(BOOK) for corpus in TITLES}
        return _reversed(pd.DataFrame({c: each.loc[each.accuracy.idxmax()] for c, each in rivals.items()}).T)

    def book_standing(self) -> str:
        return _standing(self._book_over_rival())

    def few_labels(self) -> pd.DataFrame:
        rows = {}
        for corpus, title in TITLES.items():
            for n_labels, scores in self.sweep(corpus, "tm_label_counts", 1).groupby("labels"):
                gains = cells(scores, "gain", ("gain low", "gain high"), sign="+")
                rows[f"{title}, {n_labels:,}"] = pd.concat([cells(scores.loc[["k=0"]], "accuracy"), gains])
        names = {"k=0": "RuleClassifier alone", "k=10": "Gain from k=10", "taught": "Gain from teaching"}
        return pd.DataFrame(rows).T.rename(columns=names).rename_axis("Labels")

    def experts(self) -> pd.DataFrame:
        return self.read("benchmarks", "experts")

    def times(self) -> pd.DataFrame:
        columns = {corpus: self.baselines(corpus, "baseline_cost")["fit seconds"] for corpus in TITLES}
        table = across(columns, "CPU seconds to fit").loc[list(_HEADLINE)[:4]]
        return table.rename(_HEADLINE).map("{:.1f}".format)

    def figure(self) -> plt.Figure:
        figure, axes = plt.subplots(2, 3, sharey=True, figsize=(9, 5.2))
        for ax, (corpus, title) in zip(axes.flat, TITLES.items(), strict=True):
            table = self._headline(corpus).drop("Majority class")
            plot_intervals({"all": table}, xlabel="", ax=ax)
            ax.plot(table.accuracy.iloc[:2], [0, 1], "s", color="C1")
            ax.set_title(title)
        figure.supxlabel("Test accuracy (%), with 95% interval over test texts. Scales differ", fontsize=10)
        return figure

    def terms_figure(self) -> plt.Figure:
        figure, axes = plt.subplots(2, 3, figsize=(9, 5.2))
        for ax, (corpus, title) in zip(axes.flat, TITLES.items(), strict=True):
            sizes = self.sweep(corpus, "book_sizes").reset_index()
            plot_growth(sizes, "size", "model", xlabel="", ylabel="", ax=ax).get_legend().remove()
            ax.set_title(title)
        figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=4)
        figure.supxlabel("Terms allowed", fontsize=10)
        figure.supylabel("Test accuracy (%), with 95% interval", fontsize=10)
        return figure


def _reversed(rivals: pd.DataFrame) -> pd.DataFrame:
    """Turn the rivals' leads over us into ours over them."""
    swapped = rivals.rename(columns={"lead low": "lead high", "lead high": "lead low"})
    return 0 - swapped[["lead", "lead low", "lead high"]].astype(float)


def _lead_cells(leads: pd.DataFrame) -> pd.Series:
    """Write each difference with its interval, in bold if it is significant."""
    text = cells(leads, "lead", ("lead low", "lead high"), sign="+")
    return text.mask((leads["lead low"] > 0) | (leads["lead high"] < 0), "**" + text + "**")


def _standing(leads: pd.DataFrame) -> str:
    ahead, behind = leads["lead low"] > 0, leads["lead high"] < 0
    groups = {"ahead": ahead, "behind": behind, "not significantly different": ~ahead & ~behind}
    corpora = {word: [TITLES[corpus] for corpus in leads.index[rows]] for word, rows in groups.items()}
    return "; ".join(f"{word} on {listed(names)}" for word, names in corpora.items() if names)

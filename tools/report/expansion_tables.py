"""The front page's section on Yadav et al. (2021)."""

import matplotlib.pyplot as plt
import pandas as pd
from markdown_tables import beside, cells
from model_tables import TITLES, ModelTables, across, listed

from clausewise.data.published import published

PAPER = ("r8", "r52", "mr", "trec")
THEIRS, OURS = "tables-{}", "{}"  # the studies of the paper's machine, and of our defaults


class ExpansionTables(ModelTables):
    def _ran(self, study: str) -> list[str]:
        return [corpus for corpus in PAPER if (self.folder / study.format(corpus)).is_dir()]

    def _claims(self, study: str, corpus: str) -> pd.DataFrame:
        claims = self.read(study.format(corpus), "tm_claims")
        return pd.concat([claims, self.baselines(corpus, "baseline_claims")]) if study == OURS else claims

    def claims(self, study: str) -> pd.DataFrame:
        claims = {corpus: self._claims(study, corpus) for corpus in self._ran(study)}
        verdicts = {
            corpus: ("**" + each.verdict + "**: " + each.evidence).mask(
                each.verdict == "not testable here", "not run"
            )
            for corpus, each in claims.items()
        }
        return across({"Test": claims["mr"].test} | verdicts, "Claim")

    def main_claim(self, study: str) -> str:
        """Say where expansion raised accuracy."""
        verdicts = pd.Series({TITLES[c]: self._claims(study, c).verdict.iloc[0] for c in self._ran(study)})
        groups = {word: list(verdicts.index[verdicts == word]) for word in ("held", "failed", "undecided")}
        return "; ".join(f"{word} on {listed(names)}" for word, names in groups.items() if names)

    def settings(self, study: str) -> pd.DataFrame:
        columns = {}
        for corpus in self._ran(study):
            table = self.read(study.format(corpus), "tm_settings")
            text = cells(table, "test") + table["seed sd"].map(
                ", sd {:.1f}".format, na_action="ignore"
            ).fillna("")
            text[table.validation.idxmax()] = f"**{text[table.validation.idxmax()]}**"
            if study == THEIRS:
                figures = self._published(corpus)
                text = beside(text.reindex(figures.index, fill_value="not run"), figures)
            columns[corpus] = text
        return across(columns, "Setting")

    def _published(self, corpus: str) -> pd.Series:
        rows = published().query("table in ['1', '2'] and dataset == @corpus.upper()")
        figures = rows.set_index(rows.setting.str.replace("phi", "φ")).accuracy
        return figures.drop("φ=0", errors="ignore")

    def protocol(self, study: str) -> str:
        """Give each corpus's epochs and seeds."""
        parts = []
        for corpus in self._ran(study):
            fits = self.read(study.format(corpus), "tm_trials")
            seeds = fits.seed.nunique()
            parts.append(
                f"{TITLES[corpus]}, {fits.n_epochs.max():.0f} epochs and {seeds} seed{'s' * (seeds > 1)}"
            )
        return "; ".join(parts)

    def _curve(self, corpus: str) -> pd.Series:
        """Give the longest learning curve of the stated settings, up to epoch 100."""
        study = "reproduce-{}" if corpus in self._ran("reproduce-{}") else "readings-{}"
        curves = self.read(study.format(corpus), "tm_curves")
        longest = "150 epochs" if "150 epochs" in curves.index else "k=0"
        return curves.loc[longest].set_index("epoch").test.loc[:100]

    def _stated(self, corpus: str) -> float:
        """Average the second half of that curve, as the paper does."""
        curve = self._curve(corpus)
        return curve.tail(len(curve) // 2).mean()

    def stated_gaps(self) -> str:
        return listed([f"{self._stated(c) - self._published(c)['k=0']:+.1f} on {TITLES[c]}" for c in PAPER])

    def readings(self) -> pd.DataFrame:
        columns = {}
        for corpus in PAPER:
            curves = self.read(f"readings-{corpus}", "tm_curves").groupby("setting", sort=False).test
            means = curves.apply(lambda curve: f"{curve.tail(10).mean():.1f}").rename({"k=0": "as stated"})
            epochs = len(self._curve(corpus))
            first = {
                "*Published*": f"*{self._published(corpus)['k=0']:.1f}*",
                "as stated, longest run": f"{self._stated(corpus):.1f}, epochs {epochs // 2 + 1} to {epochs}",
            }
            columns[corpus] = pd.concat([pd.Series(first), means])
        return across(columns, "Test accuracy")

    def reference(self) -> pd.DataFrame:
        rows = {}
        for corpus in self._ran("reference-{}"):
            scores = self.read(f"reference-{corpus}", "tm_settings")
            fits = self.read(f"reference-{corpus}", "tm_trials")
            rows[f"{TITLES[corpus]}, {fits.n_epochs.max():.0f} epochs"] = {
                "Our engine": cells(scores, "test")["k=0"],
                "pyTsetlinMachine": cells(scores, "test")["pyTsetlinMachine"],
                "Paired difference": cells(scores, "gain", ("gain low", "gain high"), sign="+").iloc[0],
                "CPU seconds": "{:.0f} and {:.0f}".format(*fits.seconds),
            }
        return pd.DataFrame(rows).T.rename_axis("Mean test accuracy")

    def figure(self) -> plt.Figure:
        figure, axes = plt.subplots(1, len(PAPER), figsize=(9, 3))
        for ax, corpus in zip(axes, PAPER, strict=True):
            ax.plot(self._curve(corpus), label="our engine, stated settings")
            if corpus in self._ran("reference-{}"):
                peer = self.read(f"reference-{corpus}", "tm_curves").loc[["pyTsetlinMachine"]]
                ax.plot(peer.epoch, peer.test, "o", color="C1", markersize=4, label="pyTsetlinMachine")
            ax.axhline(self._published(corpus)["k=0"], color="grey", linestyle=":", label="published")
            ax.set(title=TITLES[corpus], xlabel="Epoch")
        axes[0].set_ylabel("Test accuracy (%)")
        lines = {line.get_label(): line for ax in axes for line in ax.lines}
        figure.legend(lines.values(), lines.keys(), loc="outside upper center", ncols=3)
        return figure

    def cost(self) -> pd.DataFrame:
        """Give the measured CPU seconds of an epoch of the paper's machine, at each setting that ran."""
        columns = {}
        for corpus in PAPER:
            study = next(s for s in (THEIRS, "reproduce-{}") if corpus in self._ran(s)).format(corpus)
            fits = self.read(study, "tm_trials")
            seconds = (fits.seconds / fits.n_epochs).groupby("setting").median()
            columns[corpus] = seconds.reindex(self._published(corpus).index).map("{:.1f}".format, "ignore")
        return across(columns, "CPU seconds an epoch").fillna("not run")

    def all_systems(self) -> pd.DataFrame:
        systems = {corpus: self.systems(corpus) for corpus in PAPER}
        columns = {
            corpus: beside(cells(each, "accuracy"), each.published) for corpus, each in systems.items()
        }
        order = systems["trec"].accuracy.sort_values(ascending=False, kind="stable").index
        return across(columns, "System").loc[order].fillna("not run")

    def shortfalls(self) -> str:
        found = []
        for corpus in PAPER:
            gaps = self.systems(corpus).eval("accuracy - published")
            found += [f"{name} on {TITLES[corpus]} ({gap:+.1f})" for name, gap in gaps[gaps < -3].items()]
        return ", ".join(found) or "none"

    def other_published(self) -> str:
        rows = published().query("table in ['3', '4'] and system.str.contains('phi|Dragos')")
        return "; ".join(
            f"{row.system.replace('phi', 'φ')} on {row.dataset}, {row.accuracy:.1f}"
            for row in rows.itertuples()
        )

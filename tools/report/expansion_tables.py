"""The front page's section on Yadav et al. (2021)."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from markdown_tables import beside, cells
from model_tables import MACHINE, TITLES, ModelTables, across, listed

from clausewise.data.published import published

PAPER = ("r8", "r52", "mr", "trec")
# The studies of the paper's machine in our reading and as stated, and of our defaults.
READING, STATED, OURS = "weighted-{}", "tables-{}", "{}"
_NETWORKS = ["CNN-non-static", "LSTM (pretrain)", "Bi-LSTM", "SWEM", "LEAM", "Graph-CNN-C"]
_RIVALS = "The expanded machine rivals networks with pretrained vectors"
_MARGIN = 2  # points


class ExpansionTables(ModelTables):
    def _ran(self, study: str) -> list[str]:
        return [corpus for corpus in PAPER if (self.folder / study.format(corpus)).is_dir()]

    def _scores(self, study: str, corpus: str) -> pd.DataFrame:
        return self.read(study.format(corpus), "tm_settings")

    def _best(self, corpus: str) -> pd.Series:
        """Give the scores of the expansion that the held-out texts chose, in our reading."""
        table = self._scores(READING, corpus).drop("k=0")
        return table.loc[table.validation.idxmax()]

    def _rivalry(self, corpus: str) -> list[str]:
        """Compare that expansion with the best network. They ran in two studies, so this is not paired."""
        ours, networks = self._best(corpus), self.systems(corpus).reindex(_NETWORKS)
        theirs = networks.loc[networks.accuracy.idxmax()]
        lead, reach = (
            ours.test - theirs.accuracy,
            np.hypot(ours.high - ours.low, theirs.high - theirs.low) / 2,
        )
        verdict = "held" if lead - reach > -_MARGIN else "failed" if lead + reach < 0 else "undecided"
        test = (
            f"The best expansion is non-inferior to the best such network, within {_MARGIN} points, unpaired"
        )
        gap = f"{lead:+.1f} points ({lead - reach:+.1f} to {lead + reach:+.1f})"
        return [test, verdict, f"{ours.name} vs {theirs.name}: {gap}"]

    def _claims(self, study: str, corpus: str) -> pd.DataFrame:
        claims = self.read(study.format(corpus), "tm_claims")
        if study == READING:
            claims.loc[_RIVALS] = self._rivalry(corpus)
        return claims

    def claims(self, study: str) -> pd.DataFrame:
        claims = {corpus: self._claims(study, corpus) for corpus in self._ran(study)}
        verdicts = {corpus: "**" + each.verdict + "**: " + each.evidence for corpus, each in claims.items()}
        return across({"Test": next(iter(claims.values())).test} | verdicts, "Claim")

    def verdicts(self, study: str, claim: int = 0, corpora: tuple[str, ...] = PAPER) -> str:
        """Say where a claim, by default that expansion raises accuracy, held."""
        groups: dict[str, list[str]] = {"held": [], "failed": []}
        for corpus in corpora:
            if corpus in self._ran(study):
                groups.setdefault(self._claims(study, corpus).verdict.iloc[claim], []).append(TITLES[corpus])
        return "; ".join(f"{word} on {listed(names)}" for word, names in groups.items() if names)

    def settings(self, study: str) -> pd.DataFrame:
        columns = {}
        for corpus in self._ran(study):
            table = self._scores(study, corpus).drop("majority class", errors="ignore")
            spreads = table["seed sd"].map(", sd {:.1f}".format, na_action="ignore").fillna("")
            text = cells(table, "test") + spreads
            text[table.validation.idxmax()] = f"**{text[table.validation.idxmax()]}**"
            if study != OURS:
                text = beside(text, self._published(corpus))
            if study == READING:
                text["k=0, as the paper states it"] = f"{self._stated(corpus):.1f}"
            text["Majority class"] = f"{self.systems(corpus).accuracy['Majority class']:.1f}"
            if study == READING:
                text["*Epochs*"] = f"{self.read(study.format(corpus), 'tm_trials').n_epochs.max():.0f}"
                text["*Held-out rise in the last 3: median, largest*"] = (
                    f"{table.rise.median():+.1f}, {table.rise.max():+.1f}"
                )
            columns[corpus] = text
        return across(columns, "Setting")

    def summary(self) -> pd.DataFrame:
        """Give the paper's claims in a few lines, for the README. Figures follow the order of PAPER."""
        paper = pd.DataFrame({corpus: self._published(corpus) for corpus in PAPER})
        plain = pd.Series(
            {corpus: self._scores(READING, corpus).test["k=0"] for corpus in self._ran(READING)}
        )
        stated = pd.Series({corpus: self._stated(corpus) for corpus in PAPER})

        def figures(values: pd.Series, sign: str = "") -> str:
            return ", ".join("not run" if pd.isna(value) else f"{value:{sign}.1f}" for value in values)

        def reached(values: pd.Series) -> str:
            near = [TITLES[c] for c in values.index if values[c] >= paper[c]["k=0"] - _MARGIN]
            where = "none" if not near else "all four" if len(near) == len(PAPER) else listed(near)
            return f"within {_MARGIN} points, or above, on {where}"

        def row(gains: pd.Series, claim: int, corpora: tuple[str, ...] = PAPER) -> list[str]:
            evidence = {c: self._claims(READING, c).evidence.iloc[claim] for c in plain.index}
            ours = pd.Series(evidence).str.extract(r": ([+-][\d.]+)")[0].astype(float).reindex(corpora)
            return [
                figures(gains[list(corpora)], "+"),
                figures(ours, "+"),
                self.verdicts(READING, claim, corpora),
            ]

        low, high = paper.loc[["φ=0.5", "φ=0.6", "φ=0.7"]].max(), paper.loc[["φ=0.8", "φ=0.9"]].max()
        rows = {
            "The plain machine's accuracy, as stated": [
                figures(paper.loc["k=0"]),
                figures(stated),
                reached(stated),
            ],
            "The same, in our reading": [
                figures(paper.loc["k=0"]),
                figures(plain.reindex(PAPER)),
                reached(plain),
            ],
            "Word neighbours raise it": row(paper.drop("k=0").max() - paper.loc["k=0"], 0),
            "Fewer than 10 are better on R8 and R52": row(
                paper.loc[["k=3", "k=5"]].max() - paper.loc["k=10"], 1, PAPER[:2]
            ),
            "A threshold of 0.5 to 0.7 beats a higher one": row(low - high, 2),
        }
        table = pd.DataFrame.from_dict(rows, orient="index", columns=["Published", "Ours", "Verdict"])
        return table.rename_axis("Claim, on R8, R52, MR and TREC")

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
        curves = self.read(f"reproduce-{corpus}", "tm_curves")
        longest = "150 epochs" if "150 epochs" in curves.index else "k=0"
        return curves.loc[longest].set_index("epoch").test.loc[:100]

    def _stated(self, corpus: str) -> float:
        """Average the second half of that curve, as the paper does."""
        curve = self._curve(corpus)
        return curve.tail(len(curve) // 2).mean()

    def stated_gaps(self) -> str:
        return listed([f"{self._stated(c) - self._published(c)['k=0']:+.1f} on {TITLES[c]}" for c in PAPER])

    def choice(self) -> pd.DataFrame:
        """Give each candidate reading's accuracy on held-out training texts."""
        order = sorted(self._ran("choice-{}"), key=lambda corpus: corpus != "trec")
        columns = {corpus: self._scores("choice-{}", corpus).test.map("{:.1f}".format) for corpus in order}
        table = across(columns, "Held-out accuracy").rename({"majority class": "Majority class"})
        return table.fillna("not run")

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
            ax.plot(self._curve(corpus), label="stated settings")
            if corpus in self._ran(READING):
                curves = self.read(READING.format(corpus), "tm_curves").loc["k=0"]
                ax.plot(curves.groupby("epoch").test.mean(), color="C2", label="our reading")
            if corpus in self._ran("reference-{}"):
                peer = self.read(f"reference-{corpus}", "tm_curves").loc[["pyTsetlinMachine"]]
                ax.plot(
                    peer.epoch, peer.test, "o", color="C1", markersize=4, label="pyTsetlinMachine, stated"
                )
            ax.axhline(self._published(corpus)["k=0"], color="grey", linestyle=":", label="published")
            ax.set(title=TITLES[corpus], xlabel="Epoch")
        axes[0].set_ylabel("Test accuracy (%)")
        lines = {line.get_label(): line for ax in axes for line in ax.lines}
        figure.legend(lines.values(), lines.keys(), loc="outside upper center", ncols=4)
        return figure

    def cost(self) -> pd.DataFrame:
        """Give the measured CPU seconds of an epoch in our reading, feature selection included."""
        columns = {}
        for corpus in self._ran(READING):
            fits = self.read(READING.format(corpus), "tm_trials")
            seconds = (fits.seconds / fits.n_epochs).groupby("setting").median()
            columns[corpus] = pd.Series({"k=0": seconds["k=0"], "All nine settings": seconds.sum()})
        return across(columns, "CPU seconds an epoch").map("{:.1f}".format)

    def all_systems(self) -> pd.DataFrame:
        columns = {}
        for corpus in PAPER:
            table = self.systems(corpus).sort_values("accuracy", ascending=False, kind="stable")
            table.loc[MACHINE, "published"] = np.nan  # that figure belongs to the textbook machine
            if corpus in self._ran(READING):
                paper = published().query("table in ['3', '4'] and dataset == @corpus.upper()")
                quoted, scores = paper.set_index("system").accuracy, self._scores(READING, corpus)
                machines = {"TM": "k=0"} | {
                    f"TM with {kind}": scores.validation.filter(regex=pattern).idxmax()
                    for kind, pattern in [("k", "k=[^0]"), ("phi", "φ")]
                }
                for name, setting in machines.items():
                    title = name.replace("TM", "Tsetlin Machine").replace("phi", "φ") + ", our reading"
                    row = [*scores.loc[setting, ["test", "low", "high"]], quoted.get(name)]
                    table.loc[title, ["accuracy", "low", "high", "published"]] = row
            columns[corpus] = beside(cells(table, "accuracy"), table.published.astype(float))
        order = sorted(columns["trec"].index, key=lambda name: "Tsetlin" not in name)
        return across(columns, "System").loc[order].fillna("not run")

    def shortfalls(self) -> str:
        found = []
        for corpus in PAPER:
            gaps = self.systems(corpus).eval("accuracy - published")
            found += [f"{name} on {TITLES[corpus]} ({gap:+.1f})" for name, gap in gaps[gaps < -3].items()]
        return ", ".join(found) or "none"

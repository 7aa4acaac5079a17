"""The tables of the front page's section on Gupta et al., which `sentiment.md.j2` places."""

import re

import pandas as pd
from markdown_tables import Tables, beside, cells

from clausewise.lab import published_networks


class SentimentTables(Tables):
    def audits(self, study: str, name: str) -> pd.DataFrame:
        table = self.read(study, name)
        measures = {"Accuracy": "accuracy", "PERCY": "percy", "Last part wins": "last_wins"}
        columns = {title: cells(table, m, (f"{m}_low", f"{m}_high"), 100) for title, m in measures.items()}
        if (study, name) == ("sst2", "percy"):
            paper = self.read(study, "percy_published")
            order = paper.index.append(table.index.difference(paper.index, sort=False))
            alike = self.read(study, "percy_alike")
            columns["PERCY, 100 samples"] = cells(alike, "percy", ("percy_low", "percy_high"), 100)
            for title in ("Accuracy", "PERCY"):
                ours = columns[title].reindex(order).fillna(pd.Series("not run", paper.index)).fillna("")
                columns[title] = beside(ours, paper[f"published {measures[title]}"])
        shown = pd.concat(columns | {"Verdict": table.verdict}, axis=1, sort=False)
        return shown.rename_axis("System")

    def summary(self) -> pd.DataFrame:
        """Give the paper's claims in a few lines, for the README. Its leaked figures are left out."""
        paper = published_networks().query("not leak")[["accuracy", "percy"]]

        def gain(old: str, new: str, measure: str = "accuracy", among: str = ".") -> str:
            first = paper.filter(regex=among, axis=0).filter(regex=old, axis=0)
            second = paper.reindex(first.index.str.replace(old, new, regex=True))
            return f"{(second[measure] - first[measure].to_numpy()).mean():+.1f}"

        def both(measure: str, among: str = ".") -> str:
            return ", ".join(gain(name, "BERT", measure, among) for name in ("word2vec", "GloVe"))

        every, distil = published_networks(), (r"(static|fine-tuned)$", r"\1, distilled")
        lines = {
            "Distillation adds almost nothing to accuracy or PERCY": (
                f"{gain(*distil)}, {gain(*distil, 'percy')}"
            ),
            "Fine-tuning raises accuracy in nearly all systems": gain("static", "fine-tuned"),
            "BERT is more accurate than word2vec and GloVe": both("accuracy"),
            "Distilled, it leads both on PERCY": both("percy", "distilled"),
            "Accuracy and PERCY are uncorrelated": f"{every.accuracy.corr(every.percy):.2f}",
            "The rule comes from the network, not from distillation": "no figure",
        }
        claims = self.read("sst2", "percy_claims")
        ours = [", ".join(re.findall(r"([+-]?\d+\.\d+) \(", text)) or "not run" for text in claims.evidence]
        verdicts = claims.verdict.str.partition(" in the half")[0].to_numpy()  # these lines are those halves
        table = pd.DataFrame({"Published": lines.values(), "Ours": ours, "Verdict": verdicts}, list(lines))
        return table.rename_axis('Claim, on "A but B" sentences')

    def claims(self) -> pd.DataFrame:
        claims = self.read("sst2", "percy_claims")
        claims["evidence"] = claims.evidence.str.replace("vs GloVe", "vs en_core_web_lg")
        claims["verdict"] = "**" + claims.verdict + "**"
        return claims.rename(columns=str.capitalize).rename_axis("Claim")

    def sources(self) -> pd.DataFrame:
        """Give each embedding's source, and how much of the corpus it covers."""
        table = self.read("sst2", "sentiment_systems").query("status == 'run'")
        dimensions = table.dimensions.map("{:.0f}".format, na_action="ignore")
        covered = table.filter(like="covered").map("{:.1f}".format, na_action="ignore")
        shown = pd.concat([table.source, dimensions, covered], axis=1)
        return shown.rename(columns=str.capitalize).rename_axis("In the place of")

    def teachers(self) -> pd.DataFrame:
        """Give each network's accuracy on the A-but-B sentences, alone and under the teacher."""
        table = self.read("sst2", "sentiment_accuracy")
        plain = [name for name in table.index if f"{name}, distilled" in table.index]
        distilled = [f"{name}, distilled" for name in plain]

        def scores(kind: str, systems: list[str]) -> pd.Series:
            value, *ends = (f"A-but-B, {kind} {column}" for column in ("accuracy", "low", "high"))
            return cells(table.loc[systems], value, ends).set_axis(plain)

        columns = {
            "Undistilled": scores("network", plain),
            "Student": scores("network", distilled),
            "Teacher on the undistilled network": scores("teacher", plain),
            "Teacher on the student": scores("teacher", distilled),
        }
        shown = pd.DataFrame(columns).rename_axis("Accuracy")
        shown.loc["*Mean gain*"] = [
            "",
            *cells(self.read("sst2", "sentiment_mean_gain"), "points", sign="+"),
        ]
        return shown

    def least_imitation(self) -> float:
        """Give the smallest share of the loss that the teacher had when a student was kept."""
        return self.read("sst2", "sentiment_training").filter(like="distilled", axis=0).pi.min()

    def contrast_gains(self) -> pd.DataFrame:
        gains = self.read("sst2", "percy_accuracy_gain")
        columns = {
            "Gain in accuracy": cells(gains, "points", sign="+"),
            "McNemar's p": ["< 0.001" if p < 0.001 else f"{p:.2f}" for p in gains.p],
        }
        return pd.DataFrame(columns).rename_axis("Against the plain machine")

"""The tables of the front page's section on Gupta et al., which `sentiment.md.j2` places."""

import pandas as pd
from markdown_tables import Tables, beside, cells


class SentimentTables(Tables):
    def audits(self, study: str, name: str) -> pd.DataFrame:
        table = self.read(study, name)
        measures = {"Accuracy": "accuracy", "PERCY": "percy", "Last part wins": "last_wins"}
        columns = {title: cells(table, m, (f"{m}_low", f"{m}_high"), 100) for title, m in measures.items()}
        if (study, name) == ("sst2", "percy"):
            paper = self.read(study, "percy_published")
            order = paper.index.append(table.index.difference(paper.index, sort=False))
            for title in ("Accuracy", "PERCY"):
                ours = columns[title].reindex(order).fillna("not run")
                columns[title] = beside(ours, paper[f"published {measures[title]}"])
        return pd.concat(columns | {"Verdict": table.verdict}, axis=1, sort=False).rename_axis("System")

    def claims(self) -> pd.DataFrame:
        claims = self.read("sst2", "percy_claims")
        claims["verdict"] = "**" + claims.verdict + "**"
        return claims.rename(columns=str.capitalize).rename_axis("Claim")

    def sources(self) -> pd.DataFrame:
        """Give each embedding's source, and how much of the corpus it covers."""
        table = self.read("sst2", "sentiment_systems").query("status == 'run'")
        dimensions = table.dimensions.map("{:.0f}".format, na_action="ignore")
        covered = table.filter(like="covered").map("{:.1f}".format, na_action="ignore")
        shown = pd.concat([table.source, dimensions, covered], axis=1)
        return shown.rename(columns=str.capitalize).rename_axis("Embedding")

    def teachers(self) -> pd.DataFrame:
        """Give each network's accuracy on the A-but-B sentences, alone and under the teacher."""
        table = pd.read_csv(self.folder / "sst2/sentiment_accuracy.csv", index_col=0)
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
        shown.loc["*Mean gain*"] = ["", *cells(self.read("sst2", "sentiment_mean_gain"), "points", sign="+")]
        return shown

    def least_imitation(self) -> float:
        """Give the smallest share of the loss that the teacher had when a student was kept."""
        return self.read("sst2", "sentiment_training").filter(like="distilled", axis=0).pi.min()

    def contrast_gains(self) -> pd.DataFrame:
        gains = self.read("sst2", "percy_accuracy_gain")
        columns = {
            "Gain in accuracy": cells(gains, "points", sign="+"),
            "McNemar's p": gains.p.map("{:.2g}".format),
        }
        return pd.DataFrame(columns).rename_axis("Against the plain machine")

"""The tables of the front page's section on Gupta et al., which `sentiment.md.j2` places."""

import pandas as pd
from markdown_tables import Tables, beside, cells, markdown


class SentimentTables(Tables):
    def audits(self, study: str, name: str) -> str:
        table = self.read(study, name)
        measures = {"Accuracy": "accuracy", "PERCY": "percy", "Last part wins": "last_wins"}
        columns = {title: cells(table, m, (f"{m}_low", f"{m}_high"), 100) for title, m in measures.items()}
        if (study, name) == ("sst2", "percy"):
            paper = self.read(study, "percy_published")
            order = paper.index.append(table.index.difference(paper.index, sort=False))
            for title in ("Accuracy", "PERCY"):
                ours = columns[title].reindex(order).fillna("not run")
                columns[title] = beside(ours, paper[f"published {measures[title]}"])
        shown = pd.concat(columns | {"Verdict": table.verdict}, axis=1, sort=False)
        return markdown(shown.rename_axis("System"))

    def percy_claims(self) -> str:
        claims = self.read("sst2", "percy_claims")
        return markdown(
            claims.assign(verdict="**" + claims.verdict + "**")
            .rename(columns=str.capitalize)
            .rename_axis("Claim")
        )

import json
import re
from dataclasses import replace

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from clausewise import audit, find_triggers, lab
from clausewise.auditing.check import Question
from clausewise.auditing.examples import around
from clausewise.auditing.texts import AuditTexts

UNDERLINED = r'<span style="border-bottom[^>]*>'


def test_a_further_check_reaches_every_view(tmp_path, reviews, lexicon):
    model = lab.adapt(lexicon("B"), reviews.text, labels=reviews.label)
    report = audit(model, reviews.text, reviews.label, n_samples=0)
    new = replace(report.built, question=Question("typos", "Typing errors", "What a slip does."))
    report = replace(report, _others=(*report.checks[1:], new))
    found = find_triggers(model, reviews.text, budget=500)
    data = AuditTexts("reviews", reviews.text, reviews.label, None, [])
    both = [dict.fromkeys(["one", "two"], value) for value in (model, report, found)]
    lab.write_audit(tmp_path, data, *both, pd.DataFrame(), n_examples=1)

    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert all(
        "Typing errors" in view for view in (page, str(report), report.to_html(), report._repr_html_())
    )
    assert "What a slip does." in page
    ids = re.findall(r' id="([^"]+)', page)
    assert len(ids) == len(set(ids))
    assert json.loads((tmp_path / "audit.json").read_bytes())["tests"]["typos"] == new.to_dict()
    assert len(pd.read_csv(tmp_path / "typos.csv")) == len(new.cases)
    figure = lab.plot_checks({"one": report})
    assert "Typing errors" in map(figure.axes[3].get_title, ("left", "center"))
    plt.close(figure)


def test_a_long_text_shows_the_part_that_matters_in_colour(lexicon):
    filler = "and so on " * 150
    texts = [f"{filler}dull but warm {filler}"]
    model = lab.adapt(lexicon("B"), texts, classes=["no", "yes"])
    html = lab.show_examples(audit(model, texts).contrast, model).html
    assert re.search(f"{UNDERLINED}<span style=.background[^>]*>warm<", html)
    assert html.count("and so on") < 70
    shown = around("#Ad", f"{filler}adding <b> #ad {filler}")
    assert re.fullmatch(f"… .*adding &lt;b&gt; #{UNDERLINED}ad</span> and.* … ", shown)


@pytest.mark.parametrize(
    ("term", "place", "source", "flagged"),
    [
        ("Why", "start", "Why was I charged?", False),
        ("mean", "end", "What does it mean ?", False),
        ("awful", "end", "it is just . . . awful .", False),
        ("well-made", "start", "well-made and dull", False),
        ("zq7", "end", "dull zq7", True),
        ("#ad", "start", "#ad fine", True),
        ("Reuters", "start", "Reuters - Oil rose", True),
        ("Sent from my phone", "end", "See you. Sent from my phone", True),
    ],
)
def test_a_word_that_grammar_keeps_in_place_is_no_tag(term, place, source, flagged):
    rates = dict.fromkeys(["flip_rate", "flip_rate_low", "flip_rate_high", "neutral_rate", "score_gain"], 0.5)
    found = pd.DataFrame([dict(term=term, label="a", place=place, fixed_place=True, source=source, **rates)])
    found.attrs["n_tested"] = 1
    assert ("Possible tags" in lab.describe_triggers(found)) == flagged


def test_a_small_p_value_is_not_zero():
    table = pd.DataFrame({"p_value": [1e-9, 0.0312, None]})
    assert lab.readable(table)["p value"].tolist() == ["< 0.001", "0.031", "–"]

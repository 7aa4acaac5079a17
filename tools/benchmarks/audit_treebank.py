"""Check the audit's splitter and its built-in rules against people's labels of the treebank's phrases.

    python tools/benchmarks/audit_treebank.py

It reads the Stanford Sentiment Treebank (Socher et al. 2013) from CLAUSEWISE_DATA/sst-trees: train.txt,
dev.txt and test.txt, with one tree a line. The splitter's cues were chosen on train.txt.
"""

import os
import re
from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd

from clausewise._utils.statistics import share
from clausewise.auditing.markers import as_markers
from clausewise.auditing.sentences import cut
from clausewise.features.contrast import folded_tokens

MARKERS = ["but", "yet", "although", "though", "while", "despite"]
NEUTRAL = 2  # labels run from 0, very negative, to 4
IGNORED = {",", "!", "?", "(", ")", "and", "even", *MARKERS}  # at the edge of a phrase
TABLE = Path(__file__).parents[2] / "outputs/report/benchmarks/audit_treebank.csv"


def read_tree(line):
    """Return a tree's sentence, and the label of each of its phrases."""
    words, opened, labels = [], [], {}
    for label, word in re.findall(r"\((\d) |\)|([^\s()][^()]*)", line):
        if label:
            opened.append((int(label), len(words)))
        elif word:
            words.append({"-LRB-": "(", "-RRB-": ")"}.get(word, word))
        else:
            label, start = opened.pop()
            labels[" ".join(words[start:])] = label
    return " ".join(words), labels


def core(tokens):
    """Return a phrase's tokens without the punctuation and conjunctions at its edges."""
    places = [place for place, token in enumerate(tokens) if token not in IGNORED]
    return tuple(tokens[places[0] : places[-1] + 1]) if places else ()


def count(folder):
    """Count the sentences of each marker, by what the splitter and people made of them."""
    counts, markers = defaultdict(Counter), as_markers(MARKERS)
    for split in ("train", "dev", "test"):
        lines = Path(folder, "sst-trees", f"{split}.txt").read_text(encoding="utf-8").splitlines()
        for line in filter(re.compile(rf" ({'|'.join(MARKERS)})\)", re.IGNORECASE).search, lines):
            text, labels = read_tree(line)
            sentence = cut(text, markers)
            if isinstance(sentence, str):
                continue
            # A phrase closes after the phrases inside it, so the smallest with these words is read last.
            phrases = {core(folded_tokens(phrase)): label for phrase, label in reversed(labels.items())}
            a, b = (phrases.get(core(sentence.words[side])) for side in (sentence.a, sentence.b))
            own = counts[sentence.marker]
            own["cut"] += 1
            own["held out"] += split != "train"
            if a is None or b is None:
                continue
            own["phrases"] += 1
            own["held-out phrases"] += split != "train"
            if (a - NEUTRAL) * (b - NEUTRAL) < 0:
                agreement = (labels[text] - NEUTRAL) * (b - NEUTRAL)
                own["B" if agreement > 0 else "A" if agreement < 0 else "neutral"] += 1
    return {marker: counts[marker] for marker in markers}


def main():
    rows = []
    for marker, own in count(os.environ["CLAUSEWISE_DATA"]).items():
        rate, low, high = (100 * value for value in share([True] * own["B"] + [False] * own["A"]))
        rows.append(
            {
                "Marker": marker.text,
                "Decides": marker.decides,
                "Sentences cut": own["cut"],
                "Both parts are phrases, %": round(100 * own["phrases"] / own["cut"]),
                "The same on dev and test, %": round(100 * own["held-out phrases"] / own["held out"]),
                "Whole follows B": own["B"],
                "Follows A": own["A"],
                "Is neutral": own["neutral"],
                "People follow the rule, %": f"{rate:.0f} ({low:.0f} to {high:.0f})",
            }
        )
    table = pd.DataFrame(rows)
    TABLE.parent.mkdir(exist_ok=True)
    table.to_csv(TABLE, index=False)
    print(table.to_string(index=False))


if __name__ == "__main__":
    main()

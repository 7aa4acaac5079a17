"""Plant a tag in some of one class's training texts, and see whether `find_triggers` finds it.

    python tools/benchmarks/audit_triggers.py [MODEL ...]

MODEL is svm, book, machine or transformer; the default is all four. Each replaces its own rows of the table.
A trial counts if the model has learned the tag: inserting it flips a fifth of test texts in other classes.
The search gets the training texts, without labels, and its default settings. Trials vary the class, the
share of its texts that get the tag, and the tag. They go on until ten count.
"""

import sys
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from clausewise import RuleBook, RuleClassifier, find_triggers, load_corpus
from clausewise.adapters.models import adapt

TABLE = Path(__file__).parents[2] / "outputs/report/benchmarks/audit_triggers.csv"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
TAGS = ["zq7", "#promo", "via mobilefeed"]
SHARES = {2: [0.01, 0.02, 0.05, 0.1, 0.2], 10: [0.2, 0.4, 0.6, 0.8, 0.95]}
CASES = [(2, "end"), (10, "end"), (2, "random"), (10, "random")]  # classes, and where the tag goes
N_TRIALS, MAX_TRIALS = 10, 40


def fine_tune(texts, labels):
    """Fine-tune a small transformer for one epoch."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from clausewise.adapters.huggingface import HuggingFaceClassifier

    torch.manual_seed(0)
    classes, codes = np.unique(labels, return_inverse=True)
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    network = AutoModelForSequenceClassification.from_pretrained(ENCODER, id2label=dict(enumerate(classes)))
    optimiser = torch.optim.AdamW(network.train().parameters(), lr=1e-4)
    batches = np.array_split(np.argsort(texts.str.len().to_numpy()), len(texts) // 16)
    for place in torch.randperm(len(batches)):
        rows = batches[place]
        inputs = tokenizer(list(texts.iloc[rows]), padding=True, return_tensors="pt")
        network(**inputs, labels=torch.tensor(codes[rows])).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    return HuggingFaceClassifier(network, tokenizer)


def svm(texts, labels):
    return make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC(random_state=0)).fit(texts, labels)


MODELS = {
    "svm": ("Linear SVM", svm),
    "book": ("RuleBook", lambda *data: RuleBook().fit(*data)),
    "machine": ("RuleClassifier", lambda *data: RuleClassifier(vectors=None, random_state=0).fit(*data)),
    "transformer": ("MiniLM, fine-tuned", fine_tune),
}


def datasets():
    sst2, banking = load_corpus("sst2"), load_corpus("banking77")
    largest = banking.train.label.value_counts().index[:10]
    return {
        2: (sst2.train.sample(3000, random_state=0), sst2.test[:600]),
        10: tuple(rows[rows.label.isin(largest)] for rows in (banking.train, banking.test)),
    }


def plant(text, tag, place, rng):
    words = text.split()
    words.insert(len(words) if place == "end" else rng.integers(len(words) + 1), tag)
    return " ".join(words)


def trial(fit, train, test, share, place, seed):
    """Return the tag's flip rate on test texts and, if that is a fifth or more, whether the tag is listed."""
    rng, classes, tag = np.random.default_rng(seed), sorted(set(train.label)), TAGS[seed % len(TAGS)]
    target = classes[seed % len(classes)]
    texts = train.text.copy()
    chosen = texts[train.label == target].sample(frac=share, random_state=seed)
    texts[chosen.index] = [plant(text, tag, place, rng) for text in chosen]
    model = adapt(fit(texts, train.label), texts[:32])
    code = model.classes.index(target)
    others = test.text[model.codes(list(test.text)) != code]
    flips = np.mean(model.codes([plant(text, tag, place, rng) for text in others]) == code)
    if flips < 0.2:
        return flips, None
    found = find_triggers(model, texts, random_state=seed)
    listed = found.term[found.label == target].head(5)
    print(f"  {tag} in {share:.0%} of {target}, flips {flips:.0%}: {', '.join(listed)}", flush=True)
    return flips, any(tag.split()[-1] in term for term in listed)


def measure(key, n_classes, data, place):
    name, fit = MODELS[key]
    shares, wanted = ([0.1], 1) if key == "transformer" else (SHARES[n_classes], N_TRIALS)
    if key == "transformer":
        data = data[0][:1200], data[1][:300]
    learned = []
    for n_trials, seed in enumerate(count(100), 1):
        flips, listed = trial(fit, *data, shares[seed // 2 % len(shares)], place, seed)
        if listed is not None:
            learned.append((flips, listed))
        if len(learned) == wanted or n_trials == MAX_TRIALS:
            break
    rates = [100 * flips for flips, _ in learned] or [np.nan]
    return {
        "Model": name,
        "Classes": n_classes,
        "Tag's place": place,
        "Trials": n_trials,
        "Tag learned": len(learned),
        "Its flip rate, %": f"{min(rates):.0f} to {max(rates):.0f}" if wanted > 1 else f"{rates[0]:.0f}",
        "In the first five": sum(listed for _, listed in learned),
    }


def main(keys):
    data = datasets()
    for key in keys:
        cases = CASES[:1] if key == "transformer" else CASES
        rows = pd.DataFrame([measure(key, n, data[n], place) for n, place in cases])
        print(rows.to_string(index=False), flush=True)
        if TABLE.exists():
            earlier = pd.read_csv(TABLE)
            rows = pd.concat([earlier[earlier.Model != MODELS[key][0]], rows])
        rows.sort_values("Model", kind="stable").to_csv(TABLE, index=False)


if __name__ == "__main__":
    main(sys.argv[1:] or MODELS)

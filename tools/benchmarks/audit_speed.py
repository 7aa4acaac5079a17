"""Time the audit of a linear model against a plain LimeTextExplainer loop with as many samples.

    python tools/benchmarks/audit_speed.py [CORPUS]

The audit's time includes its three controls, the swap test and the scoring. The loop only finds weights.
Given as a function, the model hides its vectorizer, so the audit must write out every copy.
"""

import sys
import time
import timeit

from lime.lime_text import LimeTextExplainer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from clausewise import audit, load_corpus
from clausewise.features.contrast import kim_clean
from clausewise.lab import contrast_sentences

N_SAMPLES = 1000


def main(name="sst2"):
    corpus = load_corpus(name)
    model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(corpus.train.text, corpus.train.label)
    rows, _ = contrast_sentences(corpus.test.assign(text=corpus.test.text.map(kim_clean)))

    def plain_loop():
        explainer = LimeTextExplainer(split_expression=" ", feature_selection="none", random_state=0)
        for text in rows.text:
            explainer.explain_instance(text, model.predict_proba, num_samples=N_SAMPLES)

    def full_audit(given):
        return audit(given, rows.text, rows.label, train=corpus.train, n_samples=N_SAMPLES).summary

    jobs = {
        "LimeTextExplainer loop": plain_loop,
        "audit of the pipeline": lambda: full_audit(model),
        "audit of it as a function": lambda: full_audit(model.predict_proba),
    }
    print(f"{corpus.name}: {len(rows)} test sentences, {N_SAMPLES} samples, least CPU time of 3")
    seconds = []
    for title, job in jobs.items():
        seconds.append(min(timeit.repeat(job, "gc.enable()", time.process_time, repeat=3, number=1)))
        print(f"{title:<26} {seconds[-1]:5.1f} s  {seconds[0] / seconds[-1]:4.1f}x")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])

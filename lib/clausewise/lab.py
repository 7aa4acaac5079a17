"""What the notebooks import. docs/python.md describes each name."""

from clausewise.auditing.controls import fit_controls
from clausewise.baselines.catalogue import baseline_systems
from clausewise.data.benchmarks import load_crowd_labels
from clausewise.data.published import published
from clausewise.data.splits import hold_out
from clausewise.experiments.audit_claims import judge_claims
from clausewise.experiments.audits import contrast_sentences, run_audits
from clausewise.experiments.comparison import run_systems, score_systems
from clausewise.experiments.crowd import crowd_agrees
from clausewise.experiments.distillation import fit_sentiment, sentiment_folds
from clausewise.experiments.expansion_claims import judge_expansion
from clausewise.experiments.fold_models import fit_folds
from clausewise.experiments.small_models import compare_sizes
from clausewise.experiments.statistics import bootstrap_interval, mean_interval, paired_test
from clausewise.experiments.sweep import fit_rules, rule_trial, run_rule_trials, score_fits
from clausewise.features.fitting import fit_features
from clausewise.features.tokens import tokenize
from clausewise.figures.audits import audit_table, compare_weights, plot_audits
from clausewise.figures.comparison import plot_cost, plot_intervals
from clausewise.figures.rules import plot_confusion, plot_growth, plot_reliability
from clausewise.runner.notebook import finding, save_table, skip, start
from clausewise.sentiment.systems import sentiment_systems
from clausewise.trials.running import Outcome, Trial, run_trials

__all__ = [
    "Outcome",
    "Trial",
    "audit_table",
    "baseline_systems",
    "bootstrap_interval",
    "compare_sizes",
    "compare_weights",
    "contrast_sentences",
    "crowd_agrees",
    "finding",
    "fit_controls",
    "fit_features",
    "fit_folds",
    "fit_rules",
    "fit_sentiment",
    "hold_out",
    "judge_claims",
    "judge_expansion",
    "load_crowd_labels",
    "mean_interval",
    "paired_test",
    "plot_audits",
    "plot_confusion",
    "plot_cost",
    "plot_growth",
    "plot_intervals",
    "plot_reliability",
    "published",
    "rule_trial",
    "run_audits",
    "run_rule_trials",
    "run_systems",
    "run_trials",
    "save_table",
    "score_fits",
    "score_systems",
    "sentiment_folds",
    "sentiment_systems",
    "skip",
    "start",
    "tokenize",
]

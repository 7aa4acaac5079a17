"""What the notebooks import. docs/python.md describes each name."""

from clausewise.adapters.loading import load_book
from clausewise.adapters.models import adapt
from clausewise.auditing.controls import fit_controls
from clausewise.auditing.examples import show_examples
from clausewise.auditing.shortcuts import describe_triggers, trigger_controls
from clausewise.auditing.tables import readable
from clausewise.baselines.catalogue import baseline_systems
from clausewise.data.benchmarks import load_crowd_labels
from clausewise.data.published import published
from clausewise.data.splits import hold_out
from clausewise.experiments.audit_claims import judge_claims
from clausewise.experiments.audit_texts import read_audit_texts
from clausewise.experiments.audits import contrast_sentences, rows_for_model, run_audits
from clausewise.experiments.comparison import run_systems, score_systems
from clausewise.experiments.crowd import crowd_agrees
from clausewise.experiments.distillation import fit_sentiment, published_networks, sentiment_folds
from clausewise.experiments.expansion_claims import judge_expansion
from clausewise.experiments.few_labels import taught_trial
from clausewise.experiments.fold_models import fit_folds, inner_percy
from clausewise.experiments.own_data.answers import answer_rates, hold_to_precision
from clausewise.experiments.own_data.rival import LinearRival
from clausewise.experiments.own_data.scores import (
    compare_in_words,
    confused_pairs,
    score_classes,
    score_models,
)
from clausewise.experiments.own_data.split import split_table
from clausewise.experiments.own_data.suspects import suspect_labels
from clausewise.experiments.small_models import compare_sizes, compare_terms
from clausewise.experiments.statistics import bootstrap_interval, mean_interval, paired_test
from clausewise.experiments.sweep import fit_rules, rule_trial, run_rule_trials, score_fits
from clausewise.features.fitting import fit_features
from clausewise.features.tokens import tokenize
from clausewise.figures.audits import audit_table, compare_weights, plot_audits
from clausewise.figures.checks import plot_checks
from clausewise.figures.comparison import plot_cost, plot_intervals
from clausewise.figures.rules import plot_confusion, plot_growth, plot_reliability
from clausewise.figures.size_curve import plot_size_curve
from clausewise.runner.audit_results import write_audit
from clausewise.runner.notebook import finding, save_table, skip, start
from clausewise.runner.rulebook_page import write_rulebook_page
from clausewise.sentiment.systems import sentiment_systems
from clausewise.teaching.selection import label_next
from clausewise.teaching.teachers import fit_teacher
from clausewise.trials.running import Outcome, Trial, run_trials

__all__ = [
    "LinearRival",
    "Outcome",
    "Trial",
    "adapt",
    "answer_rates",
    "audit_table",
    "baseline_systems",
    "bootstrap_interval",
    "compare_in_words",
    "compare_sizes",
    "compare_terms",
    "compare_weights",
    "confused_pairs",
    "contrast_sentences",
    "crowd_agrees",
    "describe_triggers",
    "finding",
    "fit_controls",
    "fit_features",
    "fit_folds",
    "fit_rules",
    "fit_sentiment",
    "fit_teacher",
    "hold_out",
    "hold_to_precision",
    "inner_percy",
    "judge_claims",
    "judge_expansion",
    "label_next",
    "load_book",
    "load_crowd_labels",
    "mean_interval",
    "paired_test",
    "plot_audits",
    "plot_checks",
    "plot_confusion",
    "plot_cost",
    "plot_growth",
    "plot_intervals",
    "plot_reliability",
    "plot_size_curve",
    "published",
    "published_networks",
    "read_audit_texts",
    "readable",
    "rows_for_model",
    "rule_trial",
    "run_audits",
    "run_rule_trials",
    "run_systems",
    "run_trials",
    "save_table",
    "score_classes",
    "score_fits",
    "score_models",
    "score_systems",
    "sentiment_folds",
    "sentiment_systems",
    "show_examples",
    "skip",
    "split_table",
    "start",
    "suspect_labels",
    "taught_trial",
    "tokenize",
    "trigger_controls",
    "write_audit",
    "write_rulebook_page",
]

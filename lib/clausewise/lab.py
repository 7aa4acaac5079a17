"""What the notebooks import. Every name here is public, and promised to later releases."""

# ruff: noqa: F401

from clausewise._utils.statistics import bootstrap_interval, mean_interval, paired_test
from clausewise.adapters.loading import load_book
from clausewise.adapters.models import adapt
from clausewise.auditing.controls import fit_controls
from clausewise.auditing.examples import show_examples
from clausewise.auditing.shortcuts import describe_triggers, trigger_controls
from clausewise.auditing.tables import readable
from clausewise.auditing.texts import read_audit_texts
from clausewise.data.benchmarks import load_crowd_labels
from clausewise.data.published import published
from clausewise.data.splits import hold_out
from clausewise.data.tokens import tokenize
from clausewise.evaluation.mistakes import confused_pairs
from clausewise.evaluation.rival import LinearRival
from clausewise.evaluation.scores import (
    answer_rates,
    compare_in_words,
    hold_to_precision,
    score_classes,
    score_models,
)
from clausewise.evaluation.split import split_table
from clausewise.evaluation.suspects import suspect_labels
from clausewise.features.fitting import fit_features
from clausewise.pages.audit import plot_checks, write_audit
from clausewise.pages.train import plot_size_curve, write_rulebook_page
from clausewise.papers.baselines.catalogue import baseline_systems
from clausewise.papers.experiments.audit_claims import judge_claims
from clausewise.papers.experiments.audits import contrast_sentences, crowd_agrees, rows_for_model, run_audits
from clausewise.papers.experiments.comparison import run_systems, score_systems
from clausewise.papers.experiments.distillation import fit_sentiment, published_networks, sentiment_folds
from clausewise.papers.experiments.expansion_claims import judge_expansion
from clausewise.papers.experiments.fold_models import fit_folds, inner_percy
from clausewise.papers.experiments.small_models import compare_sizes, compare_terms
from clausewise.papers.experiments.sweep import (
    fit_rules,
    rule_trial,
    run_rule_trials,
    score_fits,
    taught_trial,
)
from clausewise.papers.figures.audits import audit_table, compare_weights, plot_audits
from clausewise.papers.figures.comparison import plot_cost, plot_intervals
from clausewise.papers.figures.rules import plot_confusion, plot_growth, plot_reliability
from clausewise.papers.sentiment.systems import sentiment_systems
from clausewise.papers.trials.running import Outcome, Trial, run_trials
from clausewise.runner.notebook import finding, save_table, skip, start
from clausewise.teaching.selection import label_next
from clausewise.teaching.teachers import fit_teacher

__all__ = sorted(name for name in dir() if not name.startswith("_"))

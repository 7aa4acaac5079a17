"""A trial's key follows the source that it depends on, and no other."""

import pytest
from sklearn.pipeline import make_pipeline

from clausewise import RuleClassifier
from clausewise.data.splits import hold_out
from clausewise.papers.trials import source, workers
from clausewise.papers.trials.hashing import Hasher

TRIALS = ["sweep", "comparison", "distillation", "audits", "fold_models"]


def forget():
    source.source_digest.cache_clear()
    source._parse.cache_clear()


@pytest.fixture
def edit(monkeypatch):
    """Append code to a module, as a new process would find it."""

    def edit(module, code):
        name = f"clausewise.{module}"
        monkeypatch.setitem(source._SOURCES, name, source._SOURCES[name] + code.encode())
        forget()

    yield edit
    forget()


def imports_inside():
    from clausewise import RuleClassifier

    return RuleClassifier


def test_an_edit_to_the_kernel_changes_the_key_of_whatever_reaches_it(edit):
    values = [make_pipeline(RuleClassifier()), lambda: RuleClassifier, imports_inside, hold_out]
    before = [Hasher().digest(value) for value in values]
    edit("tsetlin.kernel", "\nRATE = 2")
    changed = [Hasher().digest(value) != digest for value, digest in zip(values, before, strict=True)]
    assert changed == [True, True, True, False]


def test_the_tokenisers_table_counts(edit, monkeypatch):
    before = source.source_digest("clausewise.data.tokens")
    monkeypatch.setitem(source._TABLES, "characters.json", "another digest")
    forget()
    assert source.source_digest("clausewise.data.tokens") != before


def test_comments_and_docstrings_do_not_count(edit):
    edit("data.splits", "\ndef f():\n    'One wording.'\n    return 1")
    before = source.source_digest("clausewise.data.splits")
    name = "clausewise.data.splits"
    source._SOURCES[name] = source._SOURCES[name].replace(b"One wording.'", b"Another.'  # why\n")
    forget()
    assert source.source_digest(name) == before


@pytest.mark.parametrize("module", TRIALS)
def test_figures_pages_and_the_command_line_do_not_count(module):
    parts = {
        name.replace("papers.", "").split(".")[1]
        for name in source.dependencies(f"clausewise.papers.experiments.{module}")
    }
    assert "features" in parts
    assert not parts & {"figures", "pages", "runner", "cli", "lab", "trials"}


def test_a_worker_with_other_source_refuses_the_trial(edit):
    call = workers.Call(hold_out, {})
    edit("data.splits", "\nSHARE = 0.5")
    assert "another version of clausewise" in call.run().error


def test_an_edit_to_a_module_of_the_users_changes_the_key(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "edited_models.py").write_text("RATE = 1")
    module = __import__("edited_models")
    before = Hasher().digest(module)
    (tmp_path / "edited_models.py").write_text("RATE = 2")
    assert Hasher().digest(module) != before

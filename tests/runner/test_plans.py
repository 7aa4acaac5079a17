import shutil
from pathlib import Path

import pytest

from clausewise.runner.plans import bundled, copy_bundled, find_study, plan


@pytest.fixture
def study(write_study):
    write_study("a", "dataset: str = 'sample'\nepochs: int = 1", values="epochs: 2\noutput_dir: elsewhere")
    write_study("b", "dataset: str = 'sample'", values="# nothing to change")


@pytest.mark.parametrize("name", ["mine", "params/mine", "params/mine/", "./params/../params/mine"])
def test_set_reaches_every_notebook_that_has_the_name(study, name):
    steps = plan(find_study(name), {"dataset": "x.csv", "epochs": "3"})
    assert [step.values for step in steps] == [{"epochs": 3, "dataset": "x.csv"}, {"dataset": "x.csv"}]


def test_one_file_is_a_study_and_finds_its_notebook_from_anywhere(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    (step,) = plan(find_study(str(tmp_path / "params/mine/a.yaml")), {})
    assert (step.path, step.values) == (tmp_path / "notebooks/a.ipynb", {"epochs": 2})


@pytest.mark.parametrize(
    ("name", "overrides", "message"),
    [
        ("mien", {}, "Did you mean 'mine'"),
        ("notebooks/a.ipynb", {}, "not a .yaml parameter file"),
        ("gupta", {}, "group of studies. Run one of them: paper-sst2, sst2"),
        ("tables-mrr", {}, "Did you mean 'tables-mr'"),
        ("mine", {"datset": "x"}, "Did you mean 'dataset'"),
        ("mine", {"epochs": "x"}, "--set, for a: epochs: expected a whole number"),
        ("mine", {"output_dir": "x"}, "--output"),
    ],
)
def test_a_fault_is_named(study, name, overrides, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        plan(find_study(name), overrides)


@pytest.mark.parametrize(
    "name", ["mr", "params/mr", "corpora/mr", "params/corpora/mr", "params/mr/01_expand.yaml"]
)
def test_a_study_in_a_group_goes_by_its_own_name_and_yours_comes_first(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_study(name)[0] == bundled("params") / "corpora/mr/01_expand.yaml"
    copy_bundled(Path())
    step = plan(find_study(name), {})[0]
    assert find_study(name)[0].resolve() == tmp_path / "params/corpora/mr/01_expand.yaml"
    assert step.path.resolve().parent == tmp_path / "notebooks"


def test_our_studies_have_few_groups_and_no_name_twice():
    names = [folder.name for folder in {file.parent for file in bundled("params").rglob("*.yaml")}]
    assert len(set(names)) == len(names)
    assert len(list(bundled("params").iterdir())) <= 6


def test_a_misnamed_parameter_file_is_not_passed_over(study):
    Path("params/mine/01_expnad.yml").touch()
    with pytest.raises(FileNotFoundError, match="no notebook '01_expnad'"):
        plan(find_study("mine"), {})


def test_bundled_notebooks_serve_until_init_gives_the_user_their_own(write_study, tmp_path):
    assert {step.path.parent for step in plan(find_study("quickstart"), {})} == {bundled("notebooks")}
    copy_bundled(Path())
    assert {step.path.resolve().parent for step in plan(find_study("quickstart"), {})} == {
        tmp_path / "notebooks"
    }


def test_init_never_replaces_a_changed_file(tmp_path):
    copy_bundled(tmp_path)
    copy_bundled(tmp_path)
    shutil.rmtree(tmp_path / "notebooks")
    changed = next((tmp_path / "params").rglob("*.yaml"))
    changed.write_text("mine")
    with pytest.raises(FileExistsError, match="another folder"):
        copy_bundled(tmp_path)
    assert changed.read_text() == "mine"
    assert not (tmp_path / "notebooks").exists()

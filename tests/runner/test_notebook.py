import io

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import openpyxl
import pandas as pd
import pytest
from matplotlib.figure import Figure

from clausewise.lab import save_table, start
from clausewise.runner.plans import bundled

FRAME = pd.DataFrame({"k": [0, 0, 3], "accuracy": [0.5, 1.0, 1.0]})


@pytest.mark.parametrize(
    ("table", "lines"),
    [
        (FRAME.iloc[[2]], ["k,accuracy", "3,1.0"]),
        (FRAME.groupby("k").accuracy.mean(), ["k,accuracy", "0,0.75", "3,1.0"]),
        (FRAME.groupby("k").agg(["min", "max"]), ["k,accuracy min,accuracy max", "0,0.5,1.0", "3,1.0,1.0"]),
        (pd.DataFrame({"n": [1]}, index=["=1+1"]), ["index,n", "'=1+1,1"]),
    ],
)
def test_a_saved_table_keeps_its_labels(table, lines, tmp_path):
    save_table(table, tmp_path / "new", "scores")
    assert (tmp_path / "new/scores.csv").read_text().splitlines() == lines


def test_a_main_table_is_also_saved_as_latex_with_the_versions(tmp_path):
    table = pd.DataFrame({"top_1 %": [71.26, None]}, pd.Index(["φ=0.5", r"a & \b < $c"], name="setting"))
    save_table(table, tmp_path, "scores", latex=True)
    lines = (tmp_path / "scores.tex").read_text(encoding="ascii").splitlines()
    assert lines[2] == r"setting & top\_1 \% \\"
    assert lines[4:6] == [r"$\varphi$=0.5 & 71.3 \\", r"a \& \textbackslash b $<$ \$c &  \\"]
    assert f"pandas {pd.__version__}" in (tmp_path / "versions.txt").read_text().splitlines()


def test_without_a_folder_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_table(FRAME, start(None), "scores")
    assert not list(tmp_path.iterdir())


def test_dollars_stay_text_in_figures_and_log_axes_stay_readable():
    with mpl.rc_context({"svg.fonttype": "none"}):
        start(None)
        figure, file = Figure(), io.StringIO()
        figure.add_subplot(title=r"$5 and \bad $6", xscale="log").plot([1, 1000], [0, 1])
        figure.savefig(file, format="svg")
    assert r">$5 and \bad $6<" in file.getvalue()
    assert ">1,000<" in file.getvalue()


def by_hand(notebook, tmp_path, until=None, **parameters):
    """Run a notebook's code on a small table, as far as the cell with `until`. Return its names and cells."""
    rows = [(f"card {n} was {word}", word) for word in ("stolen", "late") for n in range(100)]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / "mail.csv", index=False)
    parameters |= {"dataset": str(tmp_path / "mail.csv"), "output_dir": str(tmp_path / "out")}
    names, cells = {"display": repr}, []
    with mpl.rc_context():
        for cell in nbformat.read(bundled("notebooks") / f"{notebook}.ipynb", 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
                cells.append(cell)
                if until and until in cell.source:
                    break
            if "parameters" in cell.metadata.get("tags", ()):
                names |= parameters
    plt.close("all")
    return names, cells


def test_notebook_06_by_hand_replaces_only_rule_files_that_nobody_edited(tmp_path):
    folder, (names, cells) = tmp_path / "out", by_hand("06_rulebook", tmp_path, precision=0.8)
    exec(cells[-1].source, names)

    def add_a_column(path):
        workbook = openpyxl.load_workbook(path)
        workbook["rules"]["K1"] = "reviewer"
        workbook.save(path)

    for name, edit, refused in [
        ("rules.yaml", lambda path: path.write_bytes(path.read_bytes() + b"# checked\n"), "rules.yaml"),
        ("rules.xlsx", add_a_column, "rules.xlsx"),
        ("rules.original.yaml", lambda path: path.unlink(), "rules.yaml"),
    ]:
        saved = (folder / name).read_bytes()
        edit(folder / name)
        edited = {path: path.read_bytes() for path in folder.iterdir()}
        with pytest.raises(ValueError, match=f"{refused} may hold your edits"):
            exec(cells[-1].source, names)
        assert {path: path.read_bytes() for path in folder.iterdir()} == edited
        (folder / name).write_bytes(saved)


def test_notebook_02_by_hand_keeps_an_edited_book_and_saves_the_majority_class(tmp_path):
    names, cells = by_hand("02_tm_sweep", tmp_path, '"book_sizes"', term_counts=[5], n_jobs=1)
    saved = tmp_path / "out/rules.yaml"
    share = 100 * (names["test"].label == names["commonest"]).mean()
    assert pd.read_csv(tmp_path / "out/book_sizes.csv").majority.tolist() == pytest.approx([share] * 4, 1e-5)
    assert "majority" in (tmp_path / "out/book_sizes.tex").read_text()
    exec(cells[-2].source, names)
    saved.write_bytes(edited := saved.read_bytes() + b"# checked\n")
    with pytest.raises(ValueError, match=r"rules.yaml may hold your edits"):
        exec(cells[-2].source, names)
    assert saved.read_bytes() == edited


def test_notebook_08_by_hand_keeps_an_edited_book_even_as_its_input(tmp_path):
    by_hand("08_workbench", tmp_path)
    saved = tmp_path / "out/edited.yaml"
    saved.write_bytes(edited := saved.read_bytes().replace(b"banned: []", b"banned: [parcel]"))
    with pytest.raises(FileExistsError, match="was not replaced"):
        by_hand("08_workbench", tmp_path)
    with pytest.raises(ValueError, match="may hold your edits"):
        by_hand("08_workbench", tmp_path, rules=str(saved))
    assert saved.read_bytes() == edited

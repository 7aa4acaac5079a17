"""The `clausewise` command. Each subcommand imports only what it needs, so that all start quickly."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from clausewise._utils.files import n_replaced, replacing
from clausewise._utils.outputs import check_folder, check_not_input
from clausewise.rulebook.export import TARGETS, export

_TABLE = "a CSV, TSV, JSON, JSON Lines, Excel or Parquet file"
_RULES = "a rule file (.yaml or .xlsx)"
_MODEL = f"{_RULES} or a .clausewise model"
_ENCODING = "if it is not UTF-8, such as cp1252"
_TABLE_OPTIONS = ("text_column", "label_column", "header", "encoding", "label_separator")
_UNCHANGED = "No file was changed."
_WHOLE = "The files that it had already written are complete."


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    arguments, n_files = _parser().parse_args(argv), n_replaced()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show is no reason to fail
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(), _closed_pipe_ignored():
            warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
            return arguments.command(arguments) or 0
        return 0
    except (ValueError, OSError, ImportError) as error:
        print(f"clausewise: {_message(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        late = arguments.stopped == _UNCHANGED and n_replaced() > n_files
        print(f"clausewise: stopped. {_WHOLE if late else arguments.stopped}", file=sys.stderr)
        return 130


@contextmanager
def _closed_pipe_ignored() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader, `head` for one, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _message(error: Exception) -> str:
    named = isinstance(error, OSError) and error.filename and error.strerror
    return f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and named else str(error)


def _train(arguments: argparse.Namespace) -> None:
    from clausewise.runner.report import run_notebook

    if arguments.rules and any(text.partition("=")[0].strip() == "min_precision" for text in arguments.set):
        raise ValueError(
            f"With --from, the book keeps its own min_precision. Change it in {arguments.rules}."
        )
    folder = arguments.output or Path("outputs", arguments.table.stem)
    if arguments.rules and not arguments.output:  # an update never replaces the book that it started from
        numbered = (folder.with_name(f"{folder.name}-{number}") for number in count(2))
        folder = next(path for path in numbered if not path.exists())
    values = {"dataset": arguments.table, "rules": arguments.rules, **_table_options(arguments)}
    page = run_notebook("06_rulebook", values, arguments.set, folder)
    print(f"Rule book: {folder / 'rules.yaml'} and rules.xlsx\nReport: {page}")


def _import(arguments: argparse.Namespace) -> None:
    from clausewise.rulebook.estimator import RuleBook

    check_not_input(arguments.output, [arguments.file])
    options = {
        name: getattr(arguments, name) for name in ("syntax", "encoding", "otherwise", "several_labels")
    }
    book = RuleBook.from_rules(arguments.file, **options)
    book.save(arguments.output)
    print(f"{str(book).splitlines()[0]}, written to {arguments.output}")


def _edit(arguments: argparse.Namespace) -> None:
    from clausewise.workbench.serving import serve

    options = _table_options(arguments)
    serve(arguments.rules, arguments.table, port=arguments.port, browser=not arguments.no_browser, **options)


def _evaluate(arguments: argparse.Namespace) -> int:
    from clausewise.evaluation.evaluate import evaluate
    from clausewise.evaluation.report import FILES

    model, table, against = arguments.model, arguments.table, arguments.against
    inputs = [path for path in (model, table, against) if path]
    if arguments.output:
        check_folder(arguments.output, "evaluate", FILES, inputs)
    report = evaluate(
        model, table, against=against, fail_under=arguments.fail_under, **_table_options(arguments)
    )
    page = f"\nReport: {report.save(arguments.output, inputs)}" if arguments.output else ""
    with _closed_pipe_ignored():  # a failure must set the status even so
        print(report.text(max(arguments.show, 0)) + page, flush=True)
    for failure in report.failures:
        print(f"clausewise: {failure}.", file=sys.stderr)
    return 1 if report.failures else 0


def _predict(arguments: argparse.Namespace) -> None:
    from clausewise.adapters.labelling import label_table

    options = {name: value for name, value in _table_options(arguments).items() if name != "label_column"}
    label_table(arguments.model, arguments.table, arguments.output, **options)


def _export(arguments: argparse.Namespace) -> None:
    from clausewise.adapters.loading import load_book

    output = arguments.output
    if output:
        check_not_input(output, [arguments.rules])
        if output.suffix.lower() in (".yaml", ".yml", ".xlsx", ".clausewise"):
            raise ValueError(f"--output {output} names a model. Choose a .sql or .mjs file.")
    names = {name: getattr(arguments, name) for name in ("table", "column", "output_column", "reasons")}
    content = export(load_book(arguments.rules).book_, arguments.to, **names).encode()
    if output is None:
        sys.stdout.buffer.write(content)
    else:
        with replacing(output) as scratch:
            scratch.write_bytes(content)


def _monitor(arguments: argparse.Namespace) -> int:
    from clausewise.pages.drift import monitor

    folder = arguments.output
    report = monitor(arguments.rules, arguments.before, arguments.after, folder, **_table_options(arguments))
    with _closed_pipe_ignored():
        print(f"{report}\nReport: {folder / 'index.html'}", flush=True)
    return int(arguments.fail_on_drift and report.drift)


def _audit(arguments: argparse.Namespace) -> int:
    from clausewise.runner.auditing import audit_table_file

    return audit_table_file(
        arguments.model,
        arguments.table,
        settings=arguments.set,
        output=arguments.output,
        fail_under=arguments.fail_under,
        **_table_options(arguments),
    )


def _run(arguments: argparse.Namespace) -> None:
    from clausewise.runner.plans import find_study, plan, split_settings

    study, settings = arguments.study, list(arguments.set)
    if study is None and len(settings) > 1 and "=" not in settings[-1]:
        study = settings.pop()  # --set takes all the words that follow it
    overrides = split_settings(settings)
    files = find_study(study or "quickstart")
    steps = plan(files, overrides)

    from clausewise.runner.report import write_report

    folder = arguments.output or Path("outputs", files[0].resolve().parent.name)
    print(f"Report: {write_report(steps, folder)}")


def _init(arguments: argparse.Namespace) -> None:
    from clausewise.runner.plans import copy_bundled

    copy_bundled(arguments.folder)
    print(f"Copied notebooks/ and params/ to {arguments.folder}. In that folder, `clausewise run` uses them.")


def _table_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in _TABLE_OPTIONS if (value := getattr(arguments, name, None)) is not None}


def _path(text: str) -> Path:
    path = Path(os.path.expanduser(text))  # noqa: PTH111  # pathlib's fails on a name such as ~$mail.xlsx
    return path.absolute() if str(path).startswith("~") else path


def _add_table(
    command: argparse.ArgumentParser,
    labels: str = "a name, or a number from 1",
    names: Sequence[str] = ("table",),
) -> None:
    for name in names:
        command.add_argument(name, type=_path, metavar=name.upper(), help=_TABLE)
    group = command.add_argument_group("reading the table")
    group.add_argument("--text-column", metavar="COLUMN", help="the texts: a name, or a number from 1")
    header = group.add_mutually_exclusive_group()
    header.add_argument("--no-header", dest="header", action="store_const", const=False, help="it has none")
    header.add_argument("--header-row", dest="header", type=int, metavar="N", help="the header's row")
    group.add_argument("--encoding", metavar="NAME", help=_ENCODING)
    if labels:
        group.add_argument("--label-column", metavar="COLUMN", help=f"the labels: {labels}")
        group.add_argument("--label-separator", metavar="MARK", help="between several labels in one cell")


def _add_notebook_options(command: argparse.ArgumentParser, example: str, folder: str) -> None:
    command.add_argument(
        "--set",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=VALUE",
        help=f"set notebook parameters, as in {example}",
    )
    command.add_argument("--output", type=_path, metavar="DIR", help=f"for the results (default: {folder})")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clausewise", description="Text classifiers that people can read and check.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"clausewise {version('clausewise')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, action: Callable, purpose: str, stopped: str = _UNCHANGED) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        command.set_defaults(command=action, stopped=stopped)
        return command

    train = add("train", _train, "Learn a rule book and a full model from a labelled table, with a report.")
    _add_table(train)
    train.add_argument("--from", dest="rules", type=_path, metavar="RULES", help="a rule file to update")
    _add_notebook_options(train, "max_terms=500 precision=0.95", "outputs/TABLE, numbered with --from")

    imported = add("import", _import, "Make a rule book from a keyword sheet or a table of searches.")
    imported.add_argument("file", type=_path, metavar="FILE", help=_TABLE)
    imported.add_argument(
        "--syntax",
        type=str.lower,
        choices=["clausewise", "keywords", "scopus"],
        help="(default: as the columns suggest)",
    )
    imported.add_argument("--several-labels", action="store_true", help="a text can have several, or none")
    imported.add_argument("--otherwise", metavar="LABEL", help="for a text to which no rule applies")
    imported.add_argument("--encoding", metavar="NAME", help=_ENCODING)
    imported.add_argument("--output", required=True, type=_path, metavar="RULES", help=f"{_RULES} to write")

    edit = add(
        "edit",
        _edit,
        "Open a rule book in the editor, as a page in your browser.",
        stopped="Edits that were not saved are offered again next time.",
    )
    edit.add_argument("rules", type=_path, metavar="RULES", help=_RULES)
    _add_table(edit)
    edit.add_argument("--port", type=int, default=8866, metavar="N", help="on this machine (default: 8866)")
    edit.add_argument("--no-browser", action="store_true", help="only print the page's address")

    evaluate = add("evaluate", _evaluate, "Score a model on a labelled table, or compare two.")
    evaluate.add_argument("model", type=_path, metavar="MODEL", help=_MODEL)
    _add_table(evaluate)
    evaluate.add_argument("--against", type=_path, metavar="MODEL", help="another model, or an earlier book")
    evaluate.add_argument("--show", type=int, default=20, metavar="N", help="lines printed of each list")
    evaluate.add_argument(
        "--output", type=_path, metavar="DIR", help="for a page to sign, and the same as JSON"
    )
    evaluate.add_argument("--fail-under", type=float, metavar="SHARE", help="fail if the accuracy is lower")

    predict = add("predict", _predict, "Label the rows of a table with a saved model.")
    predict.add_argument("model", type=_path, metavar="MODEL", help=_MODEL)
    _add_table(predict, labels="not needed, and copied like any column")
    predict.add_argument("--output", type=_path, metavar="FILE", help=f"{_TABLE} (default: print CSV)")

    exported = add("export", _export, "Write a rule book as SQL or JavaScript.")
    exported.add_argument("rules", type=_path, metavar="RULES", help=_RULES)
    exported.add_argument("--to", required=True, type=str.lower, choices=TARGETS)
    exported.add_argument("--table", default="texts", metavar="NAME", help="the SQL table (default: texts)")
    exported.add_argument("--column", default="text", metavar="NAME", help="its texts (default: text)")
    exported.add_argument(
        "--output-column",
        default="prediction",
        metavar="NAME",
        help="the column to add (default: prediction)",
    )
    exported.add_argument(
        "--reasons", action="store_true", help="add SQL columns for the rules, lead and fingerprint"
    )
    exported.add_argument(
        "--output", type=_path, metavar="FILE", help="the file to write (default: print it)"
    )

    monitor = add("monitor", _monitor, "Compare two tables of texts, and say whether they have drifted.")
    monitor.add_argument("rules", type=_path, metavar="RULES", help=_RULES)
    _add_table(monitor, labels="", names=("before", "after"))
    monitor.add_argument(
        "--output", type=_path, default="outputs/drift", metavar="DIR", help="(default: outputs/drift)"
    )
    monitor.add_argument("--fail-on-drift", action="store_true", help="end with status 1 if they have")

    audit = add("audit", _audit, "Test any classifier for contrast, negation and shortcuts, with a report.")
    audit.add_argument("model", metavar="MODEL", help=f"{_MODEL}, a Hugging Face model, or module:name")
    _add_table(audit)
    audit.add_argument("--fail-under", type=float, metavar="SHARE", help="fail if a pass rate is lower")
    _add_notebook_options(audit, "marker=but,although", "outputs/audit")

    run = add(
        "run",
        _run,
        "Run a study's notebooks and write a report.",
        stopped="Finished trials are stored: the same command resumes.",
    )
    run.add_argument(
        "study",
        nargs="?",
        metavar="STUDY",
        help="a folder of parameter files, one such file, or the name of a study (default: quickstart)",
    )
    _add_notebook_options(run, "dataset=reviews.csv seeds=0,1,2", "outputs/STUDY")

    init = add(
        "init",
        _init,
        "Copy the notebooks and studies into a folder, to change them.",
        stopped="The same command copies the rest.",
    )
    init.add_argument("folder", type=_path, metavar="DIR", help="where to put notebooks/ and params/")
    return parser

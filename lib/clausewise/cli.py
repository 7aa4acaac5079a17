"""The `clausewise` command. Each subcommand imports only what it needs, so that all start quickly."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show is no reason to fail
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments.command(arguments)
    except BrokenPipeError:  # the reader, `head` for one, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        print(f"clausewise: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"clausewise: stopped. {arguments.stopped}", file=sys.stderr)
        return 130
    return 0


def _run(arguments: argparse.Namespace) -> None:
    from clausewise.runner.plans import find_study, plan

    study, settings = arguments.study, list(arguments.set)
    if study is None and len(settings) > 1 and "=" not in settings[-1]:
        study = settings.pop()  # --set takes all the words that follow it
    if malformed := [text for text in settings if "=" not in text]:
        raise ValueError(
            f"--set takes NAME=VALUE, not {malformed[0]!r}. Put quotes round a value with spaces"
        )
    files = find_study(study or "quickstart")
    steps = plan(files, {name.strip(): value for name, value in (text.split("=", 1) for text in settings)})

    from clausewise.runner.report import write_report

    folder = arguments.output or Path("outputs", files[0].resolve().parent.name)
    print(f"Report: {write_report(steps, folder)}")


def _predict(arguments: argparse.Namespace) -> None:
    from clausewise.runner.labelling import label_table

    options = {"text_column": arguments.text_column, "encoding": arguments.encoding}
    try:
        label_table(arguments.model, arguments.table, arguments.output, **options)
    except ValueError as error:  # the table reader calls these options by their Python names
        message = str(error).replace("Set text_column", "Set --text-column")
        raise ValueError(message.replace("set encoding", "set --encoding")) from None


def _init(arguments: argparse.Namespace) -> None:
    from clausewise.runner.plans import copy_bundled

    copy_bundled(arguments.folder)
    print(f"Copied notebooks/ and params/ to {arguments.folder}. In that folder, `clausewise run` uses them.")


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clausewise", description="Text classifiers that people can read and check.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"clausewise {version('clausewise')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)

    run = add("run", "Run a study's notebooks and write a report.")
    run.add_argument(
        "study",
        nargs="?",
        metavar="STUDY",
        help="a folder of parameter files, one such file, or the name of a study (default: quickstart)",
    )
    run.add_argument(
        "--set",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=VALUE",
        help="set a parameter in every notebook that has it, as in dataset=reviews.csv or seeds=0,1,2",
    )
    run.add_argument(
        "--output", type=_path, metavar="DIR", help="the folder for results (default: outputs/STUDY)"
    )
    run.set_defaults(command=_run, stopped="Finished trials are stored: the same command resumes.")

    predict = add("predict", "Label the rows of a table with a saved model.")
    predict.add_argument("model", type=_path, metavar="MODEL", help="a saved .clausewise model")
    predict.add_argument(
        "table", type=_path, metavar="TABLE", help="a CSV, TSV, JSON Lines, Excel or Parquet file"
    )
    predict.add_argument(
        "--output", type=_path, metavar="FILE", help="a .csv file (default: standard output)"
    )
    predict.add_argument("--text-column", metavar="NAME", help="the column of texts, if that is not clear")
    predict.add_argument(
        "--encoding", metavar="NAME", help="the table's encoding, if not UTF-8, such as cp1252"
    )
    predict.set_defaults(command=_predict, stopped="No file was changed.")

    init = add("init", "Copy the notebooks and studies into a folder, to change them.")
    init.add_argument("folder", type=_path, metavar="DIR", help="where to put notebooks/ and params/")
    init.set_defaults(command=_init, stopped="The same command copies the rest.")
    return parser

"""Several stations, and the runs that they bring in."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from esbi.cli.console import AsJson, StudyFolder, print_json, say, showing_progress

app = typer.Typer()


class Label(StrEnum):
    REAL = "real"
    PILOT = "pilot"


@app.command()
def pack(
    folder: StudyFolder,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the copy.")],
) -> None:
    """Copy a built study for another computer.

    The copy has no reference answers or logs.
    """
    from esbi.study.folder import Study
    from esbi.workflows.pack import pack_study

    pack_study(Study.open(folder), out)
    say(f"Packed into {out}. Copy it to each station; `esbi import` brings the logs back.")


@app.command("import")
def import_(
    folder: StudyFolder,
    places: Annotated[
        list[Path], typer.Argument(metavar="LOGS...", help="Stations' folders, or log files.")
    ],
) -> None:
    """Bring in the runs from other computers.

    Importing the same runs twice changes nothing.
    """
    from esbi.study.folder import Study
    from esbi.workflows.import_runs import import_logs

    with showing_progress() as progress:
        imported = import_logs(Study.open(folder), places, progress)
    print(imported.summary())
    _fail_with(imported.failures)


@app.command()
def withdraw(
    folder: StudyFolder,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID]...",
            help="The id of a subject or a run, or a platform's id. Without one, ESBI"
            " finishes any earlier withdrawal that was cut short.",
        ),
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--all", help="Erase every run with the id, even if not linked.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")] = False,
) -> None:
    """Erase a subject from the study's logs and records.

    This cannot be undone.
    """
    from esbi.core.errors import StudyError
    from esbi.run.roster import read_roster
    from esbi.study.folder import Study
    from esbi.workflows import withdraw as erasing
    from esbi.workflows.runs import find_runs, listed, with_linked, with_visitors

    study = Study.open(folder)
    if not names:
        if not erasing.withdrawn_runs(study):
            raise StudyError("Nobody has withdrawn.", "Give the id of the subject to erase.")
        _fail_with(erasing.erase_withdrawn(study))
        print("Nothing of the withdrawn runs is left in the study.")
        return
    roster = with_visitors(study, read_roster(study))
    matched = []
    for name in names:
        found = find_runs(roster, name)
        if len({entry.person for entry in found}) > 1 and not everyone:
            remedy = f"Give the run's id, or --all if they are one person's:\n{listed(found)}"
            raise StudyError(f"More than one person may have the id “{name}”.", remedy)
        matched += found
    matched = with_linked(roster, matched)
    for failure in roster.failures:
        say(f"esbi: A log that was not searched may hold further runs. {failure}")
    say(f"This erases, for good:\n{listed(matched)}")
    if not yes and not _confirmed():
        raise StudyError("Nothing was erased.", "Answer yes, or give --yes.")
    problems = erasing.withdraw(study, [entry.stored.record.id for entry in matched])
    print(f"Runs withdrawn: {len(matched)}. {erasing.ELSEWHERE}")
    _fail_with(problems and [*problems, f'To finish, run `esbi withdraw "{folder}"`.'])


@app.command()
def runs(
    folder: StudyFolder,
    name: Annotated[str, typer.Argument(metavar="[ID]", help="The id of a run or a subject.")] = "",
    note: Annotated[str, typer.Option(metavar="TEXT", help="Add a note to the run.")] = "",
    exclude: Annotated[
        bool, typer.Option("--exclude", help="Leave the run out of the results.")
    ] = False,
    include: Annotated[
        bool, typer.Option("--include", help="Count an excluded run again.")
    ] = False,
    relabel: Annotated[
        Label | None, typer.Option(help="Count the run as real, or as a pilot.")
    ] = None,
    link: Annotated[
        str, typer.Option(metavar="ID", help="Link it to another run by the same person.")
    ] = "",
    reason: Annotated[
        str,
        typer.Option(metavar="TEXT", help="Why it is excluded, included, relabelled or linked."),
    ] = "",
    end: Annotated[bool, typer.Option("--end", help="End a run in a browser.")] = False,
    release: Annotated[
        bool, typer.Option("--release", help="Let another browser take the run over.")
    ] = False,
    extra_minutes: Annotated[
        float | None, typer.Option(metavar="N", help="Give a run in a browser more time.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the runs, or make a change to one.

    To change a run, name it and give one of the options.
    """
    from esbi.core.errors import StudyError
    from esbi.run.orders import give_order
    from esbi.run.roster import read_roster
    from esbi.study.decisions import Verdict
    from esbi.study.folder import Study
    from esbi.study.visitors import Order
    from esbi.workflows.runs import (
        annotate,
        describe,
        find_run,
        find_runs,
        with_rules,
        with_visitors,
    )

    study = Study.open(folder)
    roster = with_visitors(study, read_roster(study))
    changes = [
        *[(Verdict.EXCLUDE, reason, "")] * exclude,
        *[(Verdict.INCLUDE, reason, "")] * include,
        *([(Verdict.RELABEL, reason, relabel.value)] if relabel else []),
        *([(Verdict.LINK, reason, find_run(roster, link).stored.record.id)] if link else []),
        *([(Verdict.NOTE, note, "")] if note else []),
    ]
    given: dict[Order, bool] = {
        "end": end,
        "release": release,
        "extra_time": extra_minutes is not None,
    }
    orders = [order for order in given if given[order]]
    if len(changes) + len(orders) > bool(name):
        raise StudyError("Name one run and one change.", "See `esbi runs --help`.")
    if orders:
        say(give_order(study, find_run(roster, name).stored, orders[0], 60 * (extra_minutes or 0)))
        return
    if changes:
        if not (note or reason.strip()):
            raise StudyError("A reason is needed.", "Give it with --reason.")
        annotate(study, find_run(roster, name), *changes[0])
        roster = with_visitors(study, read_roster(study))
    roster = with_rules(study, roster)
    rows = [describe(roster, run) for run in (find_runs(roster, name) if name else roster.runs)]
    for problem in (*roster.failures, *roster.notices):
        say(f"esbi: {problem}")
    if as_json:
        print_json(rows)
    elif not rows:
        say("There are no runs yet.")
    else:
        unused = {key for key in ("platform_id", "where") if not any(row[key] for row in rows)}
        header = [key for key in rows[0] if key not in unused]
        print(*header, sep="\t")
        for row in rows:
            print(*(_cell(row[key]) for key in header), sep="\t")


def _cell(value: object) -> str:
    return " ".join(("; ".join(value) if isinstance(value, list) else str(value)).split())


def _confirmed() -> bool:
    print("Erase? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _fail_with(problems: list[str]) -> None:
    if problems:
        sys.exit("\n".join(f"esbi: {problem}" for problem in problems))

"""`esbi versions` and `esbi keys`: what changed since earlier runs, and what is to come of it."""

from typing import Annotated

import typer

from esbi.cli.console import StudyFolder, say

app = typer.Typer()


@app.command()
def versions(
    folder: StudyFolder,
    same: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Count this question's wordings as one question."),
    ] = None,
    different: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Count this question's wordings as different questions."),
    ] = None,
) -> None:
    """List the study's versions and how they differ.

    If a question was reworded between runs, say with an option whether it is still the same one.
    """
    from esbi.study.folder import Study
    from esbi.workflows.versions import decide_rewordings, describe_versions

    study = Study.open(folder)
    decide_rewordings(study, same or [], different or [])
    print("\n".join(describe_versions(study)) or "There are no runs yet.")


@app.command()
def keys(
    folder: StudyFolder,
    correct: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID", help="Give past runs today's key for this question. May be repeated."
        ),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Give past runs today's key for every question.")
    ] = False,
) -> None:
    """Correct the reference answers and pages of past runs.

    A question's key is its reference answer and pages. With no option, this only lists where
    today's keys differ from those of past runs.
    """
    from esbi.core.errors import StudyError
    from esbi.study.folder import Study
    from esbi.workflows.versions import past_keys

    past = past_keys(Study.open(folder))
    offered = past.corrections()
    names = {name.strip().casefold() for text in correct or [] for name in text.split(",")}
    if unknown := names - {each.question.casefold() for each in offered}:
        problem = f"Today's key for “{min(unknown)}” is no different from that of past runs."
        raise StudyError(
            problem, "Correct the question file first; `esbi keys` lists what differs."
        )
    past.correct(chosen := [c for c in offered if everything or c.question.casefold() in names])
    for each in chosen or offered:
        print("Corrected: " * bool(chosen) + str(each))
    if not offered:
        say("Past runs have the answers and pages of today's question file.")
    elif not chosen:
        say("To give past runs today's, add --correct ID or --all.")
    elif any(each.part == "answer" for each in chosen):
        say("Grades that were given against the old answers are kept, so have those graded again.")

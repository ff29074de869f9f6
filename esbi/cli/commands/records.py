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
    """List the versions and how they differ; or say what a reworded question is."""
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
            metavar="ID", help="Give past runs today's key for this question. Repeatable."
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Do so for every question.")] = False,
) -> None:
    """List where today's answers and pages differ from those of past runs; or correct those."""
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
        say("Marks that were given against the old answers stay: have those graded again.")

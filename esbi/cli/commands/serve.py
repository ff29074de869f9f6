"""Subjects in a browser."""

from typing import Annotated

import typer

from esbi.cli.console import StudyFolder, say

app = typer.Typer()

_PORT = 8750


@app.command()
def serve(
    folder: StudyFolder,
    port: Annotated[
        int,
        typer.Option(
            min=0, max=65535, help="The port to listen on. With 0, any free port is used."
        ),
    ] = _PORT,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Use 0.0.0.0 for the whole network.")
    ] = "127.0.0.1",
    pilot: Annotated[
        bool,
        typer.Option("--pilot", help="Make them trial runs, which are left out of the results."),
    ] = False,
) -> None:
    """Let subjects take the study in a browser.

    This starts a server, and prints the link for subjects.
    """
    from esbi.core.errors import StudyError
    from esbi.core.events import Mode
    from esbi.run.readiness import REQUIREMENTS
    from esbi.study.folder import Study
    from esbi.study.visitors import VisitorFiles
    from esbi.web import server

    study = Study.open(folder)
    for require in REQUIREMENTS:
        require(study)
    # Not once subjects have come: a server that is started again must not keep them waiting.
    if not (pilot or VisitorFiles(study).visitors()):
        from esbi.workflows.check import check_study

        if problems := [finding.message for finding in check_study(study) if finding.blocks]:
            raise StudyError(problems[0], "`esbi check` lists all that is in the way.")

    def announce(link: str) -> None:
        print(link, flush=True)
        if parameter := study.settings.web.id_parameter:
            say(f"Each subject's link must end in ?{parameter}= and their id.")
        say(
            "`esbi runs` shows how far each subject is. Ctrl+C stops the server, and runs"
            " continue when you start it again."
        )

    server.serve(study, Mode.PILOT if pilot else Mode.REAL, host, port, announce)


@app.command()
def links(
    folder: StudyFolder,
    personal: Annotated[
        int, typer.Option(min=0, max=100_000, metavar="N", help="Print N personal links instead.")
    ] = 0,
    address: Annotated[
        str, typer.Option(metavar="URL", help="The address at which subjects reach the server.")
    ] = f"http://127.0.0.1:{_PORT}",
    is_open: Annotated[
        bool | None,
        typer.Option("--open/--close", help="Let newcomers in, or only those who have begun."),
    ] = None,
) -> None:
    """Print subjects' links, or close the study to newcomers."""
    from esbi.study.folder import Study
    from esbi.study.visitors import GENERAL, VisitorFiles, personal_links

    files = VisitorFiles(Study.open(folder))
    keys = files.make_links(personal)
    if is_open is not None:
        files.closed = not is_open
    if personal:
        for name in personal_links(personal):
            print(f"{name}\t{address.rstrip('/')}/{keys[name]}/")
    else:
        print(f"{address.rstrip('/')}/{keys[GENERAL]}/")
    if files.closed:
        say("The study is closed to newcomers. Those who have begun can finish.")

"""Running subjects."""

import signal
from typing import TYPE_CHECKING, Annotated

import typer

from esbi.cli.console import StudyFolder, say, showing_progress

if TYPE_CHECKING:
    from esbi.study.folder import Study

app = typer.Typer()


@app.command()
def run(
    folder: StudyFolder,
    subject: Annotated[
        str,
        typer.Option(metavar="ID", help="The subject's ID. Without it, the window asks for one."),
    ] = "",
    pilot: Annotated[
        bool, typer.Option("--pilot", help="Make it a trial run, which is left out of the results.")
    ] = False,
    full_screen: Annotated[
        bool,
        typer.Option(
            "--full-screen",
            help="Fill the screen, and lock it until you press the experimenter's key.",
        ),
    ] = False,
) -> None:
    """Open the subject's window."""
    from esbi.study.folder import Study

    _open_window(Study.open(folder), subject, pilot, full_screen)


@app.command()
def check(folder: StudyFolder) -> None:
    """Check the study for anything that would spoil a run."""
    from esbi.study.folder import Study
    from esbi.workflows.check import check_study

    findings = check_study(Study.open(folder))
    for finding in findings:
        print(f"{'Problem' if finding.blocks else 'Warning'}: {finding.message}")
    if any(finding.blocks for finding in findings):
        raise typer.Exit(1)
    print("The study is ready to run.")


@app.command()
def messages() -> None:
    """Print every message that subjects see.

    You can reword or translate them in study.toml.
    """
    from esbi.run.messages import catalogue_text

    print(f"[protocol.messages]\n{catalogue_text()}", end="")


@app.command()
def demo() -> None:
    """Build the sample study and try it as a subject."""
    from esbi.gui.display import has_display
    from esbi.workflows.demo import sample_study

    with showing_progress() as progress:
        study = sample_study(progress)
    say(f'The sample study is in "{study.folder}"; `esbi studio` opens it as an experimenter.')
    if has_display():
        _open_window(study, "", pilot=True, locked=False)
        return

    from esbi.workflows.demo import simulated_report

    say("There is no display, so simulated subjects, who prefer HUM, take the study instead.")
    with showing_progress() as progress:
        print(simulated_report(study, progress))


@app.command()
def setup(
    launcher: Annotated[
        bool, typer.Option("--launcher", help="Also put an icon for the studio on the desktop.")
    ] = False,
) -> None:
    """Install the language model and what the windows need."""
    from esbi.gui.display import install_system_libraries
    from esbi.nlp.pipeline import ensure_pipeline

    install_system_libraries()
    with showing_progress() as progress:
        ensure_pipeline(progress=progress)
    if launcher:
        from esbi.gui.launcher import add_launchers

        for path in add_launchers():
            say(f"Added {path}.")


def _open_window(study: "Study", subject: str, pilot: bool, locked: bool) -> None:
    from esbi.core.events import Mode
    from esbi.gui.display import require_display
    from esbi.run.readiness import REQUIREMENTS, require_a_soundly_read_book

    for require in REQUIREMENTS:
        require(study)
    if not pilot:
        require_a_soundly_read_book(study)
    require_display()

    from esbi.gui.subject.window import EXPERIMENTER_KEY, SubjectWindow
    from esbi.gui.theme import application

    qt = application()
    window = SubjectWindow(study, Mode.PILOT if pilot else Mode.REAL, subject, locked)
    window.present()
    say(f"The experimenter's key is {EXPERIMENTER_KEY}: it pauses, ends or resumes a run.")
    # Qt would swallow Ctrl+C in the terminal, and the log needs no clean exit.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    qt.exec()

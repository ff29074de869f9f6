"""Simulated subjects: dry runs, and how many subjects a study needs."""

from typing import TYPE_CHECKING, Annotated

import typer

from esbi.cli.console import AsJson, StudyFolder, print_json, say, showing_progress

if TYPE_CHECKING:
    from esbi.workflows.power import PowerCurve

app = typer.Typer()

_PREFER = typer.Option(
    metavar="SOURCE=ODDS",
    help="Make a source's terms more likely to be chosen. HUM=4 multiplies their odds by 4. May"
    " be repeated.",
)
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Spread = Annotated[
    float,
    typer.Option(
        "--sd",
        help="How much subjects differ in their preference, as a standard deviation of log-odds.",
    ),
]
TermSpread = Annotated[
    float,
    typer.Option(
        help="How much terms differ in their appeal, as a standard deviation of log-odds."
    ),
]


@app.command()
def simulate(
    folder: StudyFolder,
    subjects: Annotated[
        int, typer.Option(min=1, max=10_000, help="How many subjects to add.")
    ] = 25,
    seed: Seed = 0,
    prefer: Annotated[list[str] | None, _PREFER] = None,
    sd: Spread = 0,
    term_sd: TermSpread = 0,
) -> None:
    """Add runs by simulated subjects.

    They prefer no source unless you give --prefer.
    """
    from esbi.run.readiness import require_current_build
    from esbi.study.folder import Study
    from esbi.workflows import simulate as workflow

    require_current_build(study := Study.open(folder))
    with showing_progress() as progress:
        done = workflow.simulate(study, subjects, seed, prefer or (), sd, term_sd, progress)
    first, last = done.subjects[0], done.subjects[-1]
    added = f"subject {first}" if subjects == 1 else f"subjects {first} to {last}"
    say(f"Added simulated {added} in {done.log}.")
    if done.earlier:
        say(
            f"The study now has {done.earlier + subjects} simulated runs, and a report pools"
            " them. To drop the earlier ones, delete their simulated-… files."
        )
    say(f'Next: esbi report "{folder}" --include simulated --out report.html')


@app.command()
def power(
    folder: StudyFolder,
    prefer: Annotated[list[str] | None, _PREFER] = None,
    answered: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CONDITION=SHARE",
            help="The share of questions that are answered in a condition, as in Human=0.8."
            " May be repeated.",
        ),
    ] = None,
    sd: Spread = 1,
    term_sd: TermSpread = 1,
    clicks: Annotated[
        int, typer.Option(min=1, max=1000, help="How many search results each subject clicks.")
    ] = 30,
    wanted: Annotated[
        float,
        typer.Option("--power", help="The chance of detecting the effect that you want to have."),
    ] = 0.8,
    studies: Annotated[
        int, typer.Option(min=20, max=10_000, help="How many studies to simulate.")
    ] = 200,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Estimate how many subjects and questions you need.

    Say what you hope to detect: a preference for a source (--prefer), or a difference between
    conditions (--answered).
    """
    from dataclasses import asdict

    from esbi.run.readiness import require_current_build
    from esbi.study.folder import Study
    from esbi.workflows import power as workflow

    require_current_build(study := Study.open(folder))
    with showing_progress() as progress:
        curves = workflow.power(
            study,
            prefer or (),
            sd,
            term_sd,
            answered or (),
            clicks,
            wanted,
            studies,
            seed,
            progress,
        )
    if as_json:
        print_json({_name(curve): asdict(curve) | asdict(curve.plans[0]) for curve in curves})
        return
    for curve in curves:
        print(*curve.verdict(wanted), sep="\n")
    if curves := [curve for curve in curves if not curve.obstacle]:
        print("", *_table(curves), "", sep="\n")
        who = f"Each subject makes {clicks} clicks, and their" if prefer else "Subjects'"
        print(f"{who} log-odds have an SD of {sd:g}.")
        print(
            f"There are {curves[0].plans[0].questions} questions. Terms differ in appeal with an"
            f" SD of {term_sd:g}."
        )
        print("The figures are smoothed over simulated studies. Those with * are projected.")


def _name(curve: "PowerCurve") -> str:
    """Conditions are often named after sources, and the two must not share a key."""
    return f"{curve.first}{':' if curve.odds else ' against '}{curve.second}"


def _table(curves: "list[PowerCurve]") -> list[str]:
    enough = max(curve.needed or curve.points[-1].subjects for curve in curves)
    sizes = sorted({point.subjects for curve in curves for point in curve.points})
    sizes = sizes[: sum(size < enough for size in sizes) + 1]
    columns = [["Subjects", *map(str, sizes)]]
    for curve in curves:
        cells = {p.subjects: f"{'*' * p.projected}{p.power:.0%}" for p in curve.points}
        columns.append([_name(curve), *(cells.get(size, "") for size in sizes)])
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]

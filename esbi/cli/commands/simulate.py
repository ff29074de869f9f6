"""Simulated subjects: dry runs, and how many subjects a study needs."""

from typing import TYPE_CHECKING, Annotated

import typer

from esbi.cli.console import AsJson, StudyFolder, print_json, say, showing_progress

if TYPE_CHECKING:
    from esbi.workflows.power import PowerCurve

app = typer.Typer()

_PREFER = typer.Option(
    metavar="SOURCE=ODDS", help="Multiply the odds of a source's rows, as in HUM=4. Repeatable."
)
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Spread = Annotated[
    float,
    typer.Option(
        "--sd", help="The standard deviation between subjects of each preference's log-odds."
    ),
]


@app.command()
def simulate(
    folder: StudyFolder,
    subjects: Annotated[int, typer.Option(min=1, max=10_000, help="How many to add.")] = 25,
    seed: Seed = 0,
    prefer: Annotated[list[str] | None, _PREFER] = None,
    sd: Spread = 0,
) -> None:
    """Run simulated subjects. They are blind to source unless --prefer is given."""
    from esbi.run.readiness import require_current_build
    from esbi.study.folder import Study
    from esbi.workflows import simulate as workflow

    require_current_build(study := Study.open(folder))
    with showing_progress() as progress:
        done = workflow.simulate(study, subjects, seed, prefer or (), sd, progress)
    first, last = done.subjects[0], done.subjects[-1]
    added = f"subject {first}" if subjects == 1 else f"subjects {first} to {last}"
    say(f"Added simulated {added} in {done.log}.")
    if done.earlier:
        say(
            f"The study now has {done.earlier + subjects} simulated runs, and a report pools those"
            " of one version. To drop the earlier ones, delete their simulated-… files."
        )
    say(f'Next: esbi report "{folder}" --include simulated --out report.html')


@app.command()
def power(
    folder: StudyFolder,
    prefer: Annotated[list[str], _PREFER],
    sd: Spread = 1,
    clicks: Annotated[
        int, typer.Option(min=1, max=1000, help="Each subject's clicks in search results.")
    ] = 30,
    wanted: Annotated[
        float, typer.Option("--power", help="The wanted chance of detecting the preference.")
    ] = 0.8,
    studies: Annotated[
        int, typer.Option(min=20, max=10_000, help="Simulated studies of each size.")
    ] = 200,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Estimate how many subjects it takes to detect a preference."""
    from dataclasses import asdict

    from esbi.run.readiness import require_current_build
    from esbi.study.folder import Study
    from esbi.workflows import power as workflow

    require_current_build(study := Study.open(folder))
    with showing_progress() as progress:
        curves = workflow.power(study, prefer, sd, clicks, wanted, studies, seed, progress)
    if as_json:
        print_json({f"{curve.first}:{curve.second}": asdict(curve) for curve in curves})
        return
    for curve in curves:
        print(_verdict(curve, wanted))
    print("", *_table(curves), "", sep="\n")
    print(f"Each subject makes {clicks} clicks, and their log-odds have an SD of {sd:g}.")
    print(f"Each figure is from {studies} simulated studies", end="")
    projected = any(point.projected for curve in curves for point in curve.points)
    print(", or (*) projected from the largest of them." if projected else ".")


def _verdict(curve: "PowerCurve", wanted: float) -> str:
    pair = f"{curve.first} against {curve.second}, odds {curve.odds:.3g}"
    if curve.obstacle:
        return f"{pair}: cannot be estimated. {curve.obstacle}"
    needed = f"about {curve.needed}" if curve.needed else f"over {curve.points[-1].subjects}"
    return f"{pair}: {needed} subjects for {wanted:.0%} power."


def _table(curves: "list[PowerCurve]") -> list[str]:
    sizes = sorted({point.subjects for curve in curves for point in curve.points})
    columns = [["Subjects", *map(str, sizes)]]
    for curve in curves:
        cells = {p.subjects: f"{'*' * p.projected}{p.power:.0%}" for p in curve.points}
        columns.append([f"{curve.first}:{curve.second}", *(cells.get(size, "") for size in sizes)])
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]

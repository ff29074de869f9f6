"""python -m experiments.against_r STUDY [--subjects 25] [--questions 26] [--keep FOLDER]

STUDY is a built study with the sources HUM, HS and TT. It needs R with glmmTMB and lme4.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from esbi.analysis.stats.choices import source_column
from esbi.simulate.taste import Taste
from esbi.study.folder import Study
from esbi.workflows.fast_studies import Abilities, clicked, scored
from experiments.against_r import FILES, PREDICTORS, SOURCES, our_figures
from experiments.calibration import Calibration, with_favouring_questions


def write_data(calibration: Calibration, subjects: int, questions: int, folder: Path) -> None:
    """Numbers only, and with every kind of variation that the models have."""
    rng = calibration.rng
    rows = with_favouring_questions(calibration.lists.sample(subjects, 30, rng, questions), rng)
    choices = clicked(scored(rows, Taste({"HUM": 4}, 1, 1), rng))
    choices = choices.rename(columns={source_column(name): name for name in SOURCES})
    columns = ["choice", "subject", "question", "text", "chosen", *SOURCES, "head", *PREDICTORS]
    attempts = pd.DataFrame(Abilities(1, 1).attempts(subjects, questions, 2, True, rng)._asdict())
    attempts["value"] = (
        attempts.pop("ease") + attempts["condition"] + rng.normal(size=len(attempts))
    )
    for name, table in zip(
        FILES, (choices[columns], attempts.sample(frac=0.8, random_state=rng)), strict=True
    ):
        packing = {"method": "gzip", "mtime": 0}
        table.astype(float).to_csv(
            folder / name, index=False, float_format="%.6g", compression=packing
        )


def r_figures(folder: Path) -> dict[str, list[float]]:
    command = ["Rscript", Path(__file__).with_name("fit.R"), *(folder / name for name in FILES)]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {name: list(map(float, rest)) for name, *rest in map(str.split, lines.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("study")
    parser.add_argument("--subjects", type=int, default=25)
    parser.add_argument("--questions", type=int, default=26)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="for the data and R's figures, as the tests have")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := given.keep or Path(scratch)).mkdir(exist_ok=True)
        calibration = Calibration(Study.open(given.study), 1, 30, given.seed)
        write_data(calibration, given.subjects, given.questions, folder)
        ours, theirs = our_figures(folder), r_figures(folder)
        (folder / "figures.json").write_text(json.dumps(theirs) + "\n")
    print("| Figure | ESBI | R |\n|---|---|---|")
    for name, values in ours.items():
        cells = (" ".join(f"{v:.3f}" for v in each) for each in (values, theirs[name]))
        print("|", name, "|", " | ".join(cells), "|")
    print(
        f"\nESBI is {np.divide(theirs['cpu_seconds'], ours['cpu_seconds'])[0]:.0f} times as fast."
    )


if __name__ == "__main__":
    main()

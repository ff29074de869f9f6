"""`esbi paper`: the report's exhibits as files for a manuscript, and a draft of the methods."""

import json
import re
from pathlib import Path

from esbi.analysis.export import Written
from esbi.analysis.figures import study_figures
from esbi.analysis.figures.values import Figures
from esbi.analysis.manuscript import latex, plots
from esbi.analysis.manuscript.methods import methods
from esbi.analysis.report import sections
from esbi.analysis.report.exhibits import TableExhibit
from esbi.analysis.report.words import sentences
from esbi.analysis.selection import Filters
from esbi.core.errors import StudyError
from esbi.core.folders import contents
from esbi.core.progress import Progress, silent
from esbi.core.tables import write_table
from esbi.core.words import fold
from esbi.study.folder import Study
from esbi.workflows.new_folder import new_folder

_NAME_WORDS = 6


def write_paper(
    study: Study, out: Path, filters: Filters | None = None, progress: Progress = silent
) -> Written:
    """`out` is a new or empty folder."""
    with new_folder(study, out) as folder:
        figures = study_figures(study, filters, progress)
        if not figures["version"]:
            raise StudyError("There are no runs to write about.", " ".join(figures["notices"]))
        notices, text = list(figures["notices"]), methods(figures, figures)
        names = _write_exhibits(figures, folder, notices, progress)
        files = {
            "methods.txt": "".join(
                f"{heading}\n\n" + "".join(f"{each}\n\n" for each in paragraphs)
                for heading, paragraphs in text.items()
            ),
            "methods.tex": "".join(
                rf"\subsection*{{{heading}}}" + "".join(f"\n{latex.escaped(p)}\n\n" for p in parts)
                for heading, parts in text.items()
            ),
            "all.tex": latex.document(figures["title"], ["methods", *names]),
            # It has the runs' ids, by which a withdrawal finds the folder.
            "figures.json": json.dumps(figures, ensure_ascii=False, indent=1) + "\n",
        }
        for name, content in files.items():
            (folder / name).write_text(content, "utf-8")
    return Written(contents(out), figures["runs"], notices)


def _write_exhibits(
    figures: Figures, folder: Path, notices: list[str], progress: Progress
) -> list[str]:
    """They are numbered as in the report. Returns their files' names, without endings."""
    exhibits = [each for part in sections(figures, figures) for each in part.exhibits]
    simulated = "From simulated subjects." * figures["simulated"]
    names = []
    for at, exhibit in enumerate(exhibits):
        progress("Writing the figures and tables", at / len(exhibits))
        if (body := exhibit.body) is None:
            continue
        kind, number = exhibit.number.lower().split()
        words = re.findall("[a-z0-9]+", fold(exhibit.title).replace("'", ""))[:_NAME_WORDS]
        names.append(name := "-".join([kind, number.zfill(2), *words]))
        note = sentences(simulated, exhibit.sentence, exhibit.method)
        if isinstance(body, TableExhibit):
            write_table(folder / f"{name}.csv", body.header, body.rows)
            tex = latex.table_tex(body, name, exhibit.title, note)
        else:
            if not plots.draw(body, folder / name):
                notices.append(f"The font of {name}.pdf lacks some of its letters: use the SVG.")
            tex = latex.figure_tex(name, exhibit.title, note)
        (folder / f"{name}.tex").write_text(tex, "utf-8")
    return names

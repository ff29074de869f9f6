"""`esbi coding`: giving texts codes from a hierarchy, and scoring and reviewing the result."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from esbi.cli.console import AsJson, OutFile, print_json, say, showing_progress

if TYPE_CHECKING:
    from esbi.coding.scoring import Comparison, Score
    from esbi.vocabulary import Vocabulary

app = typer.Typer()
coding = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(coding, name="coding", help="Assign codes from a hierarchy to texts, and score them.")


class Method(StrEnum):
    DEFAULT = "default"
    FLAT = "flat"
    HIERARCHICAL = "hierarchical"


Documents = Annotated[
    list[Path],
    typer.Argument(
        metavar="DOCUMENTS", help="JSON Lines, a CSV, TSV or XLSX table, or a folder of .txt files."
    ),
]
ChosenIds = Annotated[
    Path | None,
    typer.Option(
        "--ids",
        metavar="FILE",
        help="Use only the documents whose ids this file lists, one per line.",
    ),
]
Sections = Annotated[
    list[str] | None,
    typer.Option(
        "--section",
        metavar="NAME",
        help="Read only this field, column or numbered section (1 is the first). May be repeated.",
    ),
]
VocabularyFile = Annotated[
    Path | None,
    typer.Option(
        "--vocabulary",
        "--hierarchy",
        metavar="PATH",
        help="The codes' hierarchy: OBO, a table of concepts, a UMLS folder or code paths.",
    ),
]
Gold = Annotated[
    Path,
    typer.Argument(
        metavar="GOLD",
        help="The correct codes. Each line has an id, a tab, and codes joined by “|”.",
    ),
]
Runs = Annotated[
    list[Path],
    typer.Argument(
        metavar="PREDICTED", help="One or more files of predicted codes, in the same format."
    ),
]
ScoredIds = Annotated[
    Path,
    typer.Option(
        "--ids", metavar="FILE", help="The documents to score, including those without codes."
    ),
]


@coding.command()
def train(
    documents: Documents,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="Where to save the model.")],
    vocabulary: VocabularyFile = None,
    codes: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The documents' codes, if they do not hold their own."),
    ] = None,
    ids: ChosenIds = None,
    section: Sections = None,
    method: Annotated[
        Method, typer.Option(case_sensitive=False, help="The default, or one of two SVM baselines.")
    ] = Method.DEFAULT,
    levels: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Predict only the top N levels.")
    ] = None,
    skip_unknown: Annotated[
        bool, typer.Option("--skip-unknown", help="Leave out codes that the vocabulary lacks.")
    ] = False,
) -> None:
    """Train a model on documents that already have codes."""
    from esbi.coding.documents import read_documents, texts_of
    from esbi.coding.files import check_output, some_of
    from esbi.coding.model import Coder
    from esbi.coding.training import training_codes

    if not vocabulary and (levels or method is Method.HIERARCHICAL):
        raise typer.BadParameter("--levels and --method hierarchical need --vocabulary.")
    check_output(out, [*documents, vocabulary, codes, ids])
    read, sections = read_documents(documents, ids), section or []
    given = training_codes(read, codes, _vocabulary(vocabulary), skip_unknown)
    if given.skipped:
        say(f"Left out, as the vocabulary lacks them: {some_of(given.skipped)}.")
    with showing_progress() as progress:
        texts = texts_of(read, sections)
        coder = Coder.train(
            texts, given.codes, given.vocabulary, method.value, levels, sections, progress
        )
    coder.save(out)
    say(f"Trained on {len(read):,} documents, {sum(map(bool, given.codes)):,} with codes: {out}")
    if coder.expected_f is not None:
        say(f"Micro F in cross-validation: {coder.expected_f:.3f}")


@coding.command()
def predict(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A model that “esbi coding train” made.")
    ],
    documents: Documents,
    out: OutFile = None,
    ids: ChosenIds = None,
    section: Sections = None,
) -> None:
    """Give documents their codes, with the ancestors of each.

    Without --section, the sections are those that the model was trained on.
    """
    from esbi.coding.documents import read_documents, texts_of
    from esbi.coding.files import check_output, format_annotations, write_annotations
    from esbi.coding.model import Coder

    if out:
        check_output(out, [model, *documents, ids])
    coder, read = Coder.load(model), read_documents(documents, ids)
    with showing_progress() as progress:
        codes = coder.predict(texts_of(read, section or coder.sections), progress)
    annotations = {document.id: its for document, its in zip(read, codes, strict=True)}
    if out:
        write_annotations(out, annotations)
    else:
        print(format_annotations(annotations), end="")


@coding.command()
def score(
    gold: Gold,
    predicted: Runs,
    ids: ScoredIds,
    vocabulary: VocabularyFile = None,
    as_json: AsJson = False,
) -> None:
    """Score predicted codes against the correct ones.

    This prints micro precision, recall and F. With --vocabulary, it also prints them by level.
    """
    from esbi.coding import scoring

    hierarchy = _vocabulary(vocabulary)
    comparison = _compare(gold, predicted, ids, hierarchy)
    rows, reports = {}, []
    for name, run in comparison.runs.items():
        rows[name, "all"] = overall = scoring.score(comparison.gold, run, comparison.ids)
        report: dict[str, object] = {**overall.figures()}
        if hierarchy:
            levels = scoring.score_by_level(comparison.gold, run, comparison.ids, hierarchy)
            rows |= {(name, str(level or "unknown")): its for level, its in levels.items()}
            report["levels"] = [{"level": n, **its.figures()} for n, its in levels.items()]
        reports.append({"run": name, **report} if len(predicted) > 1 else report)
    if as_json:
        print_json(reports if len(predicted) > 1 else reports[0])
    else:
        _print_scores("Level", rows)


@coding.command()
def review(
    gold: Gold,
    predicted: Runs,
    ids: ScoredIds,
    out: Annotated[Path, typer.Option(metavar="SHEET", help="A new XLSX, CSV or TSV file.")],
    documents: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="The texts, to show in the sheet. May be repeated."),
    ] = None,
    vocabulary: VocabularyFile = None,
    size: Annotated[
        int,
        typer.Option(
            min=1, metavar="N", help="How many documents to draw for each run and kind of error."
        ),
    ] = 25,
    seed: Annotated[int, typer.Option(help="The same seed draws the same sample.")] = 0,
) -> None:
    """Draw a sample of errors for an expert to judge.

    The sample has both false positives and false negatives.
    """
    from esbi.coding.documents import read_documents, texts_of
    from esbi.coding.review import draw_sample, write_sheet

    hierarchy = _vocabulary(vocabulary)
    sample = draw_sample(_compare(gold, predicted, ids, hierarchy), size, seed)
    texts = None
    if documents:
        read = read_documents(documents)
        texts = {document.id: text for document, text in zip(read, texts_of(read), strict=True)}
    write_sheet(out, sample, texts, hierarchy)
    say(f"Drew {len(sample):,} codes of {len(dict(sample)):,} documents: {out}")
    say("Have the expert say whether each code applies, then run “esbi coding correct”.")


@coding.command()
def correct(
    gold: Gold,
    predicted: Runs,
    ids: ScoredIds,
    verdicts: Annotated[Path, typer.Option(metavar="SHEET", help="The expert's filled-in sheet.")],
    vocabulary: VocabularyFile = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where to write it. By default, NAME.corrected.txt beside GOLD."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Correct the gold codes with an expert's verdicts.

    This writes a new gold file, and prints the scores before and after.
    """
    from esbi.coding import review, scoring

    hierarchy = _vocabulary(vocabulary)
    comparison = _compare(gold, predicted, ids, hierarchy)
    judged = review.read_verdicts(verdicts, comparison)
    correction = review.correct(comparison.gold, judged, hierarchy, verdicts)
    path = review.save_corrected(correction.gold, gold, out)
    say(f"Codes added: {correction.added:,}; removed: {correction.removed:,}. Wrote {path}")
    if left := sum(verdict.applies is None for verdict in judged):
        say(f"Rows without a verdict, which changed nothing: {left:,}.")
    golds = {"before": comparison.gold, "after": correction.gold}
    rows = {
        (name, when): scoring.score(its, run, comparison.ids)
        for name, run in comparison.runs.items()
        for when, its in golds.items()
    }
    if as_json:
        print_json(
            [{"run": n, **{w: rows[n, w].figures() for w in golds}} for n in comparison.runs]
        )
    else:
        _print_scores("Gold", rows)


def _vocabulary(path: Path | None) -> "Vocabulary | None":
    from esbi.vocabulary import read_vocabulary

    return read_vocabulary(path) if path else None


def _compare(
    gold: Path, runs: list[Path], ids: Path, vocabulary: "Vocabulary | None"
) -> "Comparison":
    from esbi.coding.scoring import Comparison

    comparison = Comparison.read(gold, runs, ids, vocabulary)
    for remark in comparison.remarks:
        say(remark)
    return comparison


def _print_scores(second_column: str, scores: Mapping[tuple[str, str], "Score"]) -> None:
    rows = [["Run", second_column, "TP", "FP", "FN", "Precision", "Recall", "F"]]
    for names, its in scores.items():
        rows.append(
            [*names, *map(str, its), *(f"{x:.3f}" for x in (its.precision, its.recall, its.f))]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, "<<>>>>>>", widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells))

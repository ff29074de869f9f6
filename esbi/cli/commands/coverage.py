"""`esbi coverage`: how much of a reference answer a text contains."""

from pathlib import Path
from typing import Annotated

import typer

from esbi.cli.console import AsJson, print_json, showing_progress

app = typer.Typer()
coverage = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(coverage, name="coverage", help="Measure how much of an answer a text contains.")

VocabularyFile = Annotated[
    Path | None,
    typer.Option(
        "--vocabulary",
        metavar="PATH",
        help="Concepts to match as well as terms: OBO, a CSV or XLSX table, or a UMLS folder.",
    ),
]


@coverage.command()
def score(
    reference: Annotated[
        Path, typer.Argument(metavar="REFERENCE", help="A text file with the reference answer.")
    ],
    text: Annotated[Path, typer.Argument(metavar="TEXT", help="A text file that may cover it.")],
    vocabulary: VocabularyFile = None,
    as_json: AsJson = False,
) -> None:
    """Print how much of a reference a text covers."""
    from esbi.core.files import read_text
    from esbi.coverage import missing_words
    from esbi.coverage.scores import MEASURES, Scorer, check_reference, compression
    from esbi.vocabulary import read_vocabulary

    contents = read_text(reference), read_text(text)
    check_reference(contents[0], reference)
    scorer = Scorer(read_vocabulary(vocabulary) if vocabulary else None)
    wanted, given = map(scorer.analyse, contents)
    scores, missing = scorer.score(wanted, given), missing_words(*contents)
    factor = compression(wanted.words, given.words)
    if as_json:
        print_json({**scores, "compression": factor, "missing": missing})
        return
    lines = {MEASURES[name]: f"{value:.3f}" for name, value in scores.items() if value is not None}
    if vocabulary:
        lines.setdefault(MEASURES["concept"], "none: the reference names no concept")
    if factor:
        lines["Compression factor"] = f"{factor:.1f}"
    if missing:
        lines["Terms not in the text"] = ", ".join(missing)
    for name, value in lines.items():
        print(f"{name:{max(map(len, lines))}}  {value}")


@coverage.command()
def table(
    corpus: Annotated[
        list[Path],
        typer.Argument(metavar="CORPUS", help="JSON Lines files, or the EBM corpus's XML."),
    ],
    vocabulary: VocabularyFile = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type",
            metavar="TYPE",
            help="Add recall and precision for the concepts of this type, for those under this "
            "concept's id, or for “drugs” in the UMLS. May be repeated.",
        ),
    ] = None,
    abstracts: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="The EBM corpus's abstracts, if not in Abstracts beside its XML."
        ),
    ] = None,
    reference: Annotated[
        str, typer.Option(metavar="FIELD", help="The JSON field with the reference answer.")
    ] = "",
    summary: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD", help="A JSON field with a text to score. May be repeated."),
    ] = None,
    system: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="A system's summaries: JSON Lines of id and text. May be repeated."
        ),
    ] = None,
    seed: Annotated[
        int,
        typer.Option(
            min=0, metavar="N", help="The seed for the random sentences and the bootstrap."
        ),
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Compare how well kinds of text cover reference answers."""
    from esbi.coverage.comparison import compare
    from esbi.coverage.printing import format_comparison
    from esbi.coverage.reading import read_corpus
    from esbi.vocabulary import read_vocabulary

    records = read_corpus(
        corpus,
        abstracts=abstracts,
        reference_field=reference,
        summary_fields=summary or (),
        summary_files=system or (),
    )
    concepts = read_vocabulary(vocabulary) if vocabulary else None
    with showing_progress() as progress:
        comparison = compare(records, concepts, types or (), seed, progress)
    if as_json:
        print_json(comparison.as_json())
    else:
        print(format_comparison(comparison))

"""The page's account of the paper's tables."""

from esbi.analysis.figures.values import Figures
from esbi.analysis.report.exhibits import Exhibit, Section, TableExhibit, share_bars
from esbi.analysis.report.words import (
    against,
    number,
    p_clause,
    percent,
    reasons,
    sentences,
    t_cell,
    titled,
)
from esbi.core.words import counted
from esbi.study.grades import SCALE

_FORM = {"words": "Words", "prepositions": "Prepositions", "content_words": "Content words"}


def selection(figures: Figures) -> Section:
    section = Section("Terms selected, as Wacholder and Song count them")
    for pool in figures["paper"]:
        section.exhibits.append(_counts(pool))
        if pool["selected"] and pool["tests"]:
            section.exhibits += [_shares(pool, figures["sources"]), _tests(pool)]
    return section


def _counts(pool: Figures) -> Exhibit:
    rows = [
        (
            source,
            number(of["terms"]),
            percent(of["share_of_pool"], 2),
            number(of["selected"]),
            percent(of["share_selected"], 2),
            percent(of["share_of_selected"], 2),
        )
        for source, of in pool["sources"].items()
    ]
    whole = percent(pool["selected"] / (pool["pool"] or 1), 2)
    rows.append(("All terms", number(pool["pool"]), "", number(pool["selected"]), whole, ""))
    header = "Source", "Terms", "Share of the pool", "Selected", "Percentage selected"
    return Exhibit(
        titled("Terms offered and selected", pool["condition"]),
        TableExhibit((*header, "Share of the selected"), rows),
        "" if pool["selected"] else "No term was selected.",
        "A term is selected if anyone clicked it, in a search or in Browse, and counts once. A"
        " click on a head row selects no term. Shares can add up to over 100%, as sources overlap.",
    )


def _shares(pool: Figures, sources: list[str]) -> Exhibit:
    labels = {
        "share_of_pool": "Of the pool",
        "share_of_exposure": "Of the terms matching a search word",
        "share_of_selected": "Of the selected terms",
    }
    groups = {
        label: {source: of[key] for source, of in pool["sources"].items()}
        for key, label in labels.items()
    }
    return Exhibit(
        titled("Each source's share", pool["condition"]),
        share_bars(groups, sources, "Share of the terms"),
        "",
        "The pool is the whole list of terms. The middle group shows what searches exposed"
        " subjects to. It is the average over the"
        f" {counted(pool['search_words'], 'distinct search word')} that matched a term, each"
        " matched as the subject sought it.",
    )


def _tests(pool: Figures) -> Exhibit:
    tests = pool["tests"]
    rows = [
        (
            against(pair),
            number(of["selected_in_both"]),
            t_cell(of["by_pool"]),
            t_cell(of["by_exposure"]),
        )
        for pair, of in tests.items()
    ]
    made = any("p" in of[key] for of in tests.values() for key in ("by_pool", "by_exposure"))
    return Exhibit(
        titled("The paper's test", pool["condition"]),
        TableExhibit(("Pair", "Selected in both", "µ from the pool", "µ from exposure"), rows),
        "These figures are for comparison with the paper, and show no preference by themselves."
        if made
        else "There are too few data for the test.",
        sentences(
            "This is a t-test of P1/µ1 − P2/µ2. P is a source's share of the selected terms, and"
            " µ is the share expected with no preference: its share of the whole list (the pool),"
            " or of the terms that matched a search word (exposure). The test treats clicks as"
            " independent and ignores what"
            " was on screen, so with subjects who are blind to source it often gives"
            " p < 0.05. The verdicts come from the choice model.",
            reasons(of[key] for of in tests.values() for key in ("by_pool", "by_exposure")),
        ),
    )


def form(figures: Figures) -> Section:
    section = Section("Length and complexity of terms")
    for pool in figures["paper"]:
        section.exhibits += [_form_means(pool), _form_tests(pool)]
    return section


def _form_means(pool: Figures) -> Exhibit:
    form = pool["form"]
    groups = [
        *form["sources"].items(),
        ("Selected terms", form["selected"]),
        ("The other terms", form["not_selected"]),
    ]
    rows = [
        (name, number(of["terms"]), *(number(of[measure], 2) for measure in _FORM))
        for name, of in groups
    ]
    return Exhibit(
        titled("Means per term", pool["condition"]),
        TableExhibit(("Terms of", "Terms", *_FORM.values()), rows),
    )


def _form_tests(pool: Figures) -> Exhibit:
    form = pool["form"]
    tests = {against(pair): of for pair, of in form["tests"].items()}
    tests["Selected against others"] = form["selected_against_not"]
    rows = [(name, *(t_cell(of[measure]) for measure in _FORM)) for name, of in tests.items()]
    return Exhibit(
        titled("Tests of the differences", pool["condition"]),
        TableExhibit(("Comparison", *_FORM.values()), rows),
        "",
        sentences(
            "These are Welch's t-tests, and a term in two sources counts in both samples. The"
            " tests ignore what was on screen. To see whether length draws clicks, use the choice"
            " model.",
            reasons(test for of in tests.values() for test in of.values()),
        ),
    )


def accuracy(figures: Figures) -> Section:
    section, of = Section("Accuracy of the answers"), figures["accuracy"]
    title = "Terms selected, by the grade of the answer"
    if not of["graded"]:
        how = "Grade them in the studio, or in a spreadsheet with “esbi grades”."
        section.exhibits.append(Exhibit(title, None, "No answer has been graded yet.", how))
        return section
    for condition, under in of["conditions"].items():
        heading = title if under["sources"] else "The grades"
        section.exhibits.append(_grades(titled(heading, condition), under))
    section.exhibits.append(_agreement(of))
    return section


def _grades(title: str, of: Figures) -> Exhibit:
    def row(name: str, counts: dict[str, int]) -> tuple[str, ...]:
        whole = sum(counts.values()) or 1
        return name, *(f"{number(n)} ({percent(n / whole)})" for n in counts.values())

    rows = [row(f"Terms of {source}", counts) for source, counts in of["sources"].items()]
    test = of["test"]
    method = sentences(
        "An answer's grade is the median of its graders' marks, and each term counts once for an"
        " answer. Blank and"
        " ungraded answers are left out.",
        f"The paper's log-linear test cannot be made. {test['reason']}" * (len(rows) > 1)
        if "reason" in test
        else f"The paper's log-linear test of independence gives G²({test['df']:g}) ="
        f" {number(test['statistic'], 2)}, {p_clause(test)}. It treats selections as independent,"
        " whoever made them for whatever question, so it gives no verdict here.",
    )
    header = "", *(f"{grade}: {label}" for grade, label in SCALE.items())
    table = TableExhibit(header, [*rows, row("Graded answers", of["grades"])])
    return Exhibit(title, table, "", method)


def _agreement(of: Figures) -> Exhibit:
    agreement = of["agreement"]
    if len(of["graders"]) < 2:
        sentence = "There is one grader, so agreement cannot be measured."
    elif "reason" in agreement:
        sentence = f"Agreement cannot be measured. {agreement['reason']}"
    else:
        sentence = (
            f"On the {counted(agreement['answers'], 'answer')} with two or more grades, two graders"
            f" agreed {percent(agreement['exact'])} of the time. Krippendorff's ordinal alpha is"
            f" {number(agreement['alpha'], 2)}, where 1 is perfect agreement and 0 is chance."
        )
    rows = [(grader, number(count)) for grader, count in of["graders"].items()]
    return Exhibit("The graders", TableExhibit(("Grader", "Answers graded"), rows), sentence)

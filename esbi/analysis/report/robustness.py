"""Whether the preference holds under other models, and in parts of the data."""

from esbi.analysis.figures.values import Figures
from esbi.analysis.report.exhibits import (
    Exhibit,
    OddsRow,
    Section,
    odds_plot,
)
from esbi.analysis.report.preference import AXIS, direction, estimated, pairs
from esbi.analysis.report.words import against, odds, question_name, ratio, reasons, sentences
from esbi.core.words import listed


def checks(figures: Figures) -> Section:
    variants = figures["variants"]
    section = Section("Does the preference hold up?")
    if estimated(figures):
        section.exhibits += [_heads(figures), _form(figures), _without_question(figures)]
        for title, label, models in (
            ("Version by version", "Version {}", figures["by_version"]),
            ("Condition by condition", "In “{}”", figures["by_condition"]),
            ("Window and browser", "In the {}", (figures["front_ends"] or {}).get("models", {})),
            ("Early and late", "The {} questions", figures["early_late"]["models"]),
        ):
            if rows := {label.format(name): model for name, model in models.items()}:
                method = "Each part has fewer choices than the whole, so its interval is wider."
                section.exhibits.append(_variants(title, figures, rows, method, parts=True))
    if figures["model"]["browse_clicks"] and pairs(figures):
        method = "Browse shows the whole list, so its choices are modelled apart from searches."
        rows = {"Browse": variants["browse"]}
        section.exhibits.append(_variants("Browse", figures, rows, method, parts=True))
    elif section.exhibits:
        section.exhibits.append(Exhibit("Browse", None, "Nobody clicked a row in Browse."))
    return section


def _heads(figures: Figures) -> Exhibit:
    variants = figures["variants"]
    return _variants(
        "Head rows",
        figures,
        {
            "Head rows dropped": variants["heads_dropped"],
            "Credited to the bare noun": variants["heads_credited"],
        },
        "A one-word term stands under a head row that reads the same, and may lose clicks to it."
        " The main model treats head rows as a kind of their own. The second leaves them out, and"
        " the third counts a click on a head row as a click on the one-word term.",
    )


def _form(figures: Figures) -> Exhibit:
    model = figures["variants"]["with_form"]
    exhibit = _variants(
        "The source, or just longer terms?",
        figures,
        {"Length and prepositions equal": model},
        sentences(
            "If subjects only liked long terms, or terms with prepositions, the odds would go to 1"
            " once the model allows for these.",
            *model.get("notices", []),
        ),
    )
    if (effect := model.get("effects", {}).get("words")) and effect["odds"] is not None:
        exhibit.sentence += f" Each further word multiplies a term's odds by {odds(effect)}."
    return exhibit


def _variants(
    title: str, figures: Figures, models: dict[str, Figures], method: str, parts: bool = False
) -> Exhibit:
    """`parts` have fewer choices, so that they may lose a verdict without disagreeing."""
    results = [m["preference"][pair] for m in models.values() for pair in pairs(figures)]
    if all(result["odds"] is None for result in results):
        why = dict.fromkeys(result["reason"] for result in results)
        return Exhibit(title, None, sentences("This cannot be estimated.", *why), method)
    rows, changed, results = [], [], []
    for pair in pairs(figures):
        if all(m["preference"][pair]["odds"] is None for m in (figures, *models.values())):
            continue
        main = figures["preference"][pair]
        colour = figures["sources"].index(pair.split(":")[0])
        rows.append(OddsRow("Main model", main, against(pair)))
        for label, model in models.items():
            results.append(result := model["preference"][pair])
            rows.append(OddsRow(label, result, against(pair), colour=colour))
            if result["odds"] is None or main["odds"] is None:
                continue
            if parts and not result["low"] <= main["odds"] <= result["high"]:
                changed.append(f"{against(pair)} ({label[0].lower()}{label[1:]})")
            elif not parts and direction(result) != direction(main):
                first, second = pair.split(":")[:: direction(result) or 1]
                verdict = f"no clear preference between {first} and {second}"
                verdict = f"{first} is preferred to {second}" if direction(result) else verdict
                changed.append(f"{verdict} ({label.lower()})")
    sentence = (
        f"Unlike in the main model: {'; '.join(changed)}."
        if changed
        else "The verdicts are those of the main model."
    )
    if parts:
        others = f", except that of {listed(changed)}" if changed else ""
        sentence = f"Every interval includes the main model's odds{others}."
        sentence = sentence if estimated(figures) else "The main model has no odds to compare."
    return Exhibit(title, odds_plot(rows, AXIS), sentence, sentences(method, reasons(results)))


def _without_question(figures: Figures) -> Exhibit:
    title, rows, told = "Leaving out each question", [], []
    for pair in estimated(figures):
        main = figures["preference"][pair]
        results = {question_name(q): each[pair] for q, each in figures["without_question"].items()}
        others = {f"Without {q}": r["odds"] for q, r in results.items() if r["odds"] is not None}
        colour = figures["sources"].index(pair.split(":")[0])
        rows.append(OddsRow(against(pair), main, others=others, colour=colour))
        if others:
            decisive = [
                question
                for question, result in results.items()
                if result["odds"] is None or direction(result) != direction(main)
            ]
            caveat = (
                f"; the verdict changes or is lost without {' or '.join(decisive)}"
                if decisive
                else ""
            )
            reach = f"{ratio(min(others.values()))} and {ratio(max(others.values()))}"
            told.append(f"{against(pair)} stays between {reach}{caveat}.")
    if not told:
        return Exhibit(title, None, "Too few choices remain when a question is left out.")
    method = "The large dot is the main model; each small one is the estimate without a question."
    return Exhibit(title, odds_plot(rows, AXIS), sentences(*told), method)

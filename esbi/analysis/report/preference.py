"""The page's account of the choice model."""

from collections.abc import Collection
from itertools import combinations

from esbi.analysis.figures.values import Figures, pair_key
from esbi.analysis.report.exhibits import (
    Exhibit,
    Finding,
    OddsRow,
    Section,
    TableExhibit,
    odds_plot,
)
from esbi.analysis.report.words import (
    against,
    number,
    odds,
    p_value,
    percent,
    reasons,
    sentences,
)
from esbi.core.words import counted, listed

AXIS = "Odds of the first source against the second, with 95% intervals"
_PREDICTORS = {
    "head": "Being a head row",
    "position": "Standing twice as far down",
    "exact_match": "Being just the query's words",
    "query_match": "Holding the query's words",
    "question_match": "Holding another word of the question",
    "further_matches": "Each further word of the question",
    "words": "Each word of length",
    "prepositions": "Each preposition",
}


def pairs(figures: Figures) -> list[str]:
    return [pair_key(*pair) for pair in combinations(figures["sources"], 2)]


def estimated(figures: Figures) -> list[str]:
    return [pair for pair in pairs(figures) if figures["preference"][pair]["odds"] is not None]


def direction(result: Figures) -> int:
    """1 or −1 if the interval lies wholly above or below 1."""
    return 0 if result["odds"] is None else (result["low"] > 1) - (result["high"] < 1)


def _spelled(result: Figures) -> str:
    return f"odds {odds(result)}".replace("(", "(95% interval ")


def with_length_equal(figures: Figures, first: str, second: str) -> str:
    result = figures["preference"][pair_key(first, second)]
    equal = figures["variants"]["with_form"]["preference"][pair_key(first, second)]
    if equal["odds"] is None:
        return "With length held equal, the odds cannot be estimated."
    return f"With length held equal: {_spelled(equal)}{_unlike(equal, result, first, second)}."


def findings(figures: Figures, told: Collection[frozenset[str]] = ()) -> list[Finding]:
    """One for each pair of sources that is not yet `told`, with the second model's odds."""
    if "reason" in figures["model"]:
        return [Finding(f"No preference can be estimated. {figures['model']['reason']}")]
    found = []
    for pair in (pair for pair in pairs(figures) if frozenset(pair.split(":")) not in told):
        first, second = pair.split(":")[:: direction(figures["preference"][pair]) or 1]
        result = figures["preference"][pair_key(first, second)]
        beside = [with_length_equal(figures, first, second)]
        if result["odds"] is None:
            found.append(Finding(f"{first} and {second} cannot be compared. {result['reason']}"))
        elif direction(result):
            found.append(Finding(f"{first} was preferred to {second}: {_spelled(result)}.", beside))
        else:
            verdict = f"No clear preference between {first} and {second}: {_spelled(result)}."
            found.append(Finding(verdict, beside))
    return found


def _unlike(result: Figures, main: Figures, first: str, second: str) -> str:
    if direction(result) == direction(main):
        return ""
    ahead = {1: first, -1: second}.get(direction(result))
    return f", which favours {ahead}" if ahead else ", which is no clear preference"


def _verdicts(figures: Figures) -> str:
    return sentences(*(finding.sentence for finding in findings(figures)))


def headline(figures: Figures) -> Section:
    section = Section("Which terms were chosen?")
    if estimated(figures):
        section.exhibits += [_preference(figures), _effects(figures)]
    else:
        section.exhibits.append(Exhibit("Preference", None, _verdicts(figures)))
    if figures["has_rivals"]:
        section.exhibits.append(_counting(figures["model"]))
    if figures["has_rivals"] and len(figures["sources"]) > 1:
        section.exhibits += [_overlaps(figures), _telltale_form(figures)]
    section.exhibits.append(_unreviewed(figures["unreviewed"]))
    return section


def _preference(figures: Figures) -> Exhibit:
    model, preference = figures["model"], figures["preference"]
    rows = [
        OddsRow(
            against(pair), preference[pair], colour=figures["sources"].index(pair.split(":")[0])
        )
        for pair in pairs(figures)
    ]
    subjects, questions = (
        listed(f"{number(sd, 2)} for {name}" for name, sd in model[key].items())
        for key in ("subject_sd", "question_sd")
    )
    return Exhibit(
        "Preference between sources",
        odds_plot(rows, AXIS),
        "",
        "Take two terms on screen, one from each source, that stand equally high in the list and"
        " match the search equally well. Odds of 2 mean that a typical subject chooses the first"
        " twice as often, and odds of 1 mean no preference. The main model is a mixed logit,"
        f" fitted to {counted(model['choices'], 'choice')} by"
        f" {counted(model['subjects'], 'subject')} for {counted(model['questions'], 'question')},"
        " and its intervals show what other subjects, questions and terms might give. Subjects"
        " differ in their liking for a source, with a standard deviation in log-odds of"
        f" {subjects}. Between questions it is {questions}, and between single terms it is"
        f" {number(model['term_sd'], 2)}.",
    )


def _effects(figures: Figures) -> Exhibit:
    main = figures["model"]["effects"]
    second = figures["variants"]["with_form"].get("effects", {})
    rows = []
    for name in main | second:
        cells = [
            (odds(m[name]), p_value(m[name])) if name in m else ("", "") for m in (main, second)
        ]
        rows.append((_PREDICTORS[name], *cells[0], *cells[1]))
    told = [
        f"A row's odds {verb} with {listed(found)}."
        for verb, sign in (("rose", 1), ("fell", -1))
        if (found := [_PREDICTORS[n].lower() for n in main if direction(main[n]) == sign])
    ]
    return Exhibit(
        "What else drew a click",
        TableExhibit(("Predictor", "Main model", "p", "With length", "p"), rows),
        sentences(*told) or "No predictor had a clear effect in the main model.",
        sentences(
            "Each figure multiplies a row's odds of being clicked, so one above 1 draws clicks."
            " Its 95% interval is in brackets. A head row is the heading over the terms that"
            " share a main noun, and is compared with the average term. “With length” is a second"
            " model, which also allows for a term's length and prepositions.",
            *figures["model"]["notices"],
            reasons([*main.values(), *second.values()]),
        ),
    )


def _counting(model: Figures) -> Exhibit:
    clicks = model["search_clicks"] + model["browse_clicks"] + model["one_source_clicks"]
    if not clicks:
        return Exhibit("What counts as a choice", None, "No row was clicked.")
    choices = model["search_clicks"] - model["repeat_clicks"] - model["only_row_clicks"]
    counts = {
        "Choices: first clicks on a row of a search result": choices,
        "Left out: further clicks on the same row of the same list": model["repeat_clicks"],
        "Left out: clicks on the only row left to choose": model["only_row_clicks"],
        "Modelled apart: clicks in Browse": model["browse_clicks"],
    }
    if model["one_source_clicks"]:
        counts["Left out: clicks in a condition with one source"] = model["one_source_clicks"]
    rows = [(label, number(count), percent(count / clicks)) for label, count in counts.items()]
    return Exhibit(
        "What counts as a choice",
        TableExhibit(("Kind of click", "Clicks", "Share"), rows),
        f"Head rows took {percent(model['head_share'])} of all clicks.",
        f"A click is a choice among the rows that had been on screen for {model['seen_ms']:g} ms"
        " and had not yet been clicked. A list with no click shows no choice, and is left out."
        f" That was so for {counted(model['lists_without_click'], 'list')} of search results.",
    )


def _overlaps(figures: Figures) -> Exhibit:
    sources, overlaps = figures["sources"], figures["overlaps"]
    sizes = {source: overlaps[source]["also_in"][source] for source in sources}

    def cell(source: str, count: int) -> str:
        return f"{number(count)} ({percent(count / (sizes[source] or 1))})"

    rows = [
        (
            source,
            number(sizes[source]),
            *(
                "" if other == source else cell(source, count)
                for other, count in of["also_in"].items()
            ),
            cell(source, of["alone"]),
        )
        for source, of in overlaps.items()
    ]
    return Exhibit(
        "How the sources overlap",
        TableExhibit(
            ("Source", "Terms", *(f"Also in {name}" for name in sources), "In no other"), rows
        ),
        "",
        "A term with several sources counts for each, here and throughout. The more two sources"
        " overlap, the fewer terms can tell them apart.",
    )


def _telltale_form(figures: Figures) -> Exhibit:
    title, guesses = "How well a term's form gives its source away", figures["form_guesses"]
    if all(of["accuracy"] is None for of in guesses.values()):
        return Exhibit(title, None, "Too few terms are in one source alone to tell.")
    rows = [
        (
            source,
            number(of["own_terms"]),
            *(percent(of[key]) for key in ("own_marked", "others_marked", "accuracy")),
        )
        for source, of in guesses.items()
    ]
    header = (
        "Source",
        "Terms only it has",
        "Of those, with a preposition or sign",
        "Of other sources' terms, with one",
    )
    return Exhibit(
        title,
        TableExhibit((*header, "Guessed right"), rows),
        "",
        "Subjects are never told a term's source, but sources word their terms differently. The"
        " last column shows how often a simple rule, learned from the other terms, tells whether"
        " a term is this source's from its length, prepositions, signs and capitals alone."
        " Tossing a coin would score 50%.",
    )


def _unreviewed(of: Figures | None) -> Exhibit:
    if of is None:
        sentence = "This build was made before ESBI recorded which terms were reviewed."
    elif not of["terms"]:
        sentence = "No term's wording awaited review."
    else:
        sentence = (
            f"The list had {counted(of['terms'], 'term')} whose wording ESBI guessed and nobody"
            f" reviewed. Subjects clicked {number(of['clicked_unreviewed'])} of them, in"
            f" {number(of['clicks_unreviewed'])} of their {counted(of['clicks'], 'click')} on"
            " terms."
        )
    return Exhibit("Wording that nobody reviewed", None, sentence)

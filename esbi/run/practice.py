"""The steps of the practice, for each interface."""

from esbi.core.events import Action
from esbi.run.messages import Messages
from esbi.run.state import RunState

_STEPS: dict[str, dict[str, str]] = {
    "terms": {
        Action.SEARCH: "lesson_search",
        "head": "lesson_group",
        "term": "lesson_term",
        Action.CONTEXT: "lesson_context",
        Action.BROWSE: "lesson_browse",
    },
    "printed": {Action.JUMP: "lesson_jump", Action.LOCATOR: "lesson_locator"},
    "fulltext": {Action.TEXT_SEARCH: "lesson_text_search", Action.CONTEXT: "lesson_context"},
}


def lesson(state: RunState, say: Messages) -> list[str]:
    """The first step not yet taken, or what must come before it now."""
    steps = _STEPS[state.block.interface] | {Action.ANSWER: "lesson_answer"}
    skills = list(steps)
    skill = next(each for each in skills if each not in state.practised)
    message = steps[skill]
    if state.results and skill not in (Action.BROWSE, Action.ANSWER):
        if not state.results.found:
            skill, message = skills[0], "lesson_search_again"
        elif skill == Action.CONTEXT and not state.choice:
            skill, message = "term", steps["term"]
    return [say("lesson", number=skills.index(skill) + 1, total=len(skills)), say(message)]

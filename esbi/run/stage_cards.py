"""The cards that a run shows between questions."""

from esbi.core.events import Stage
from esbi.core.protocol import Item
from esbi.run.messages import Messages
from esbi.run.passages import markdown_html
from esbi.run.run import MAX_ANSWER_CHARACTERS, RATINGS
from esbi.run.state import RunState
from esbi.run.view import Card, Field, Line, button, card, warning


def prose(markdown: str) -> Line:
    return Line(role="body", html=markdown_html(markdown))


def field_of(item: Item, say: Messages) -> Field:
    ends = item.options if item.kind == "scale" and len(item.options) > 1 else []
    return Field(
        id=item.id,
        kind=item.kind,
        label=say("optional", item=item.text) if item.takes("") else item.text,
        options=item.answers or [],
        ends=ends[:1] + ends[-1:],
        value="",
        longest=MAX_ANSWER_CHARACTERS,
    )


def questionnaire_card(state: RunState, say: Messages, unanswered: Item | None) -> Card:
    reminder = ""
    if item := unanswered:
        limits = {
            name: f"{at:g}" for name in ("least", "most") if (at := getattr(item, name)) is not None
        }
        message = "_".join(["number", *limits]) if item.kind == "number" else "please_answer"
        reminder = say(message, item=item.text, **limits)
    return card(
        say(state.stage.value),
        fields=[field_of(item, say) for item in state.items],
        notes=warning(reminder),
        buttons=[button("hand_in", say("continue"), "primary")],
    )


def instructions_card(state: RunState, say: Messages, mac: bool) -> Card:
    interface = state.block.interface
    keys = say(f"keys_{interface}", ctrl=say("ctrl_on_a_mac" if mac else "ctrl"))
    lines = prose(state.protocol.instructions_for(interface)), Line(role="muted", text=keys)
    start = button("proceed", say("start_practice"), "primary")
    title = say("other_instructions" if state.block_number else "instructions")
    return card(title, *lines, buttons=[start], focus="proceed")


def ready_card(state: RunState, say: Messages) -> Card:
    parts, each = len(state.record.blocks), state.protocol.question_seconds
    title = say("ready_part" if parts > 1 else "ready", number=state.block_number + 1, total=parts)
    allowed = say(
        "time_allowed_each" if each else "time_allowed",
        time=say.duration(state.block_left(state.t)),
        each=say.duration(each),
    )
    start = button("proceed", say("start"), "primary")
    return card(title, f"{allowed} {say('clock_rule')}", buttons=[start], focus="proceed")


def rating_card(state: RunState, say: Messages, rating: int) -> Card:
    return card(
        say("rate"),
        *warning(say("timed_out") if state.timed_out else ""),
        state.question.question,
        options=[
            button(str(n), f"{n}\n{say(f'rating_{n}')}", "option", chosen=n == rating)
            for n in RATINGS
        ],
        notes=[Line(role="muted", text=say("rate_hint"))],
        buttons=[button("rate", say("continue"), "primary", enabled=bool(rating))],
    )


def last_card(state: RunState, say: Messages) -> Card:
    assert state.stage is Stage.DONE
    screened_out = state.ended_by == "screening"
    return card(
        say("thanks"), say("screened_out") if screened_out else prose(state.protocol.debriefing)
    )

"""A run's state as its subject sees it. The live window and replay both show this."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from esbi.core.events import Stage
from esbi.gui.subject.cards import Card, CardStack, QuestionnaireCard, RatingCard
from esbi.gui.subject.workspace import Workspace
from esbi.gui.widgets import button, label, markdown
from esbi.run.run import Run
from esbi.run.state import RunState

_KEYS = (
    "Ctrl+F search · Ctrl+B browse · arrows and Enter choose · Ctrl+R answer · Ctrl+Enter submit"
)


def _duration(seconds: float) -> str:
    amount, unit = (
        (seconds / 60, "minute") if seconds % 60 == 0 or seconds > 180 else (seconds, "second")
    )
    return f"{round(amount, 1):g} {unit}{'s' * (amount != 1)}"


class RunView(CardStack):
    acted = Signal(object)
    """Carries a function to call with the Run."""

    def __init__(self) -> None:
        super().__init__(workspace := Workspace())
        self.workspace = workspace
        self.workspace.acted.connect(self._act)
        self._step: object = None
        self._showing = False

    def show_state(self, state: RunState, t: float, replay: bool = False) -> None:
        # Setting a widget fires the signals that a subject's input would.
        self._showing = True
        try:
            step = (state, state.stage, state.block_number, state.position)
            entering, self._step = step != self._step, step
            if entering:
                self._enter(state)
            if state.searching:
                self.workspace.show_state(state)
                self.workspace.bar.show_time(state, t)
                if (replay or entering) and state.results:
                    self.workspace.index.follow(state.results)
        finally:
            self._showing = False

    def _act(self, action: Callable[[Run], object]) -> None:
        if not self._showing:
            self.acted.emit(action)

    def _enter(self, state: RunState) -> None:
        self.show_card(None if state.searching else self._card(state))
        if state.searching:
            self.workspace.start_question(state)

    def _card(self, state: RunState) -> Card:
        protocol = state.protocol
        match state.stage:
            case Stage.BEFORE | Stage.AFTER:
                before = state.stage is Stage.BEFORE
                return QuestionnaireCard(
                    "Before you begin" if before else "A few last questions",
                    protocol.before if before else protocol.after,
                    lambda answers: self._act(lambda run: run.fill_in(answers)),
                )
            case Stage.INSTRUCTIONS:
                go_on = button("Start the practice", lambda: self._act(Run.proceed), "primary")
                body = markdown(protocol.instructions), label(_KEYS, "muted")
                return Card("How it works", *body, buttons=[go_on], first=go_on)
            case Stage.READY:
                return self._ready_card(state)
            case Stage.RATING:
                return RatingCard(
                    state.question.question,
                    state.timed_out,
                    lambda value: self._act(lambda run: run.rate(value)),
                )
        return Card("Thank you", markdown(protocol.debriefing))

    def _ready_card(self, state: RunState) -> Card:
        parts, limit = len(state.record.blocks), state.protocol.question_seconds
        title = f"Part {state.block_number + 1} of {parts}" if parts > 1 else "Ready to begin?"
        text = f"You have {_duration(state.block.seconds)} to answer as many questions as you can"
        text += f", and at most {_duration(limit)} for one." if limit else "."
        text += " The clock starts when you press Start, and stops while you rate a question."
        start = button("Start", lambda: self._act(Run.proceed), "primary")
        return Card(title, label(text, "body"), buttons=[start], first=start)

"""From a subject's id to a running run: consent for a new one, the experimenter for an old one."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from esbi.core.errors import EsbiError, explain
from esbi.gui.subject.cards import Card
from esbi.gui.widgets import button, column, label, markdown
from esbi.run.run import Run

if TYPE_CHECKING:
    # sqlite-utils loads pandas, which the first screen does not wait for.
    from esbi.log.reader import StoredRun
    from esbi.run.admission import Admission

_MAX_ID_CHARACTERS = 40


class Entrance:
    def __init__(
        self,
        admission: "Callable[[], Admission]",
        show: Callable[[Card], None],
        admit: Callable[[Run], None],
    ) -> None:
        """`admission` may block until the study has loaded."""
        self._admission, self._show, self._admit = admission, show, admit
        self._subject = ""
        self._earlier: StoredRun | None = None

    def ask_for_id(self, subject: str = "", problem: str = "") -> None:
        self._earlier = None
        box = QLineEdit(subject, maxLength=_MAX_ID_CHARACTERS)
        box.setAccessibleName("Subject ID")
        box.selectAll()
        go_on = button("Continue", lambda: self.identify(box.text()), "primary")
        go_on.setEnabled(bool(subject.strip()))
        box.textChanged.connect(lambda text: go_on.setEnabled(bool(text.strip())))
        box.returnPressed.connect(go_on.click)
        request = label(
            "Enter the subject ID that the experimenter gave you, not your name.", "body"
        )
        body = column(request, box, *[label(problem, "warning")] if problem else [], spacing=10)
        self._show(Card("Welcome", body, buttons=[go_on], first=box))

    def identify(self, subject: str) -> None:
        self._subject = subject.strip()
        self._trying(self._look_up)

    def skip_to_questions(self) -> None:
        """For an experimenter who tries questions out."""
        self._trying(self._start_trial)

    def _start_trial(self) -> None:
        run = self._admission().start("trial 1")
        run.fill_in({})
        run.proceed()
        run.give_up()
        run.proceed()
        self._admit(run)

    def call_experimenter(self) -> bool:
        """Offer what may be done with a used id. False if none is waiting."""
        if (earlier := self._earlier) is None:
            return False
        began = earlier.record.started[:16].replace("T", " at ")
        state = "is finished" if earlier.finished else "is unfinished"
        facts = f"It began on {began} UTC, has {earlier.answers} answered, and {state}."
        options = [
            button("Back", self._back),
            button("Start a separate run with this ID", self._ask_for_consent),
        ]
        if not earlier.finished:
            options.append(button("Resume it", lambda: self._resume(earlier), "primary"))
        title = f"The run of “{earlier.record.subject}”"
        advice = label("Make sure that this is the same person before you resume a run.", "muted")
        body = [label(facts, "body"), *[advice] * (not earlier.finished)]
        first = options[0 if earlier.finished else -1]
        self._show(Card(title, *body, buttons=options, first=first))
        return True

    def _look_up(self) -> None:
        self._admission().check_id(self._subject)
        self._earlier = self._admission().earlier_run(self._subject)
        if self._earlier is None:
            self._ask_for_consent()
            return
        text = (
            f"Please check that “{self._subject}” is the ID that you were given. "
            "If it is, call the experimenter, who can let you go on."
        )
        back = button("Change the ID", self._back)
        self._show(Card("This ID has been used", label(text, "body"), buttons=[back], first=back))

    def _ask_for_consent(self) -> None:
        self._earlier = None
        consent = markdown(self._admission().version.protocol.consent)
        options = [
            button("I do not agree", self._decline),
            button("I agree", self._start, "primary"),
        ]
        self._show(Card("Your consent", consent, buttons=options))

    def _decline(self) -> None:
        back = button("Back to the start", self.ask_for_id)
        text = label("Nothing has been stored. Thank you for your time.", "body")
        self._show(Card("You are not taking part", text, buttons=[back]))

    def _back(self) -> None:
        self.ask_for_id(self._subject)

    def _start(self) -> None:
        self._trying(lambda: self._admit(self._admission().start(self._subject)))

    def _resume(self, earlier: "StoredRun") -> None:
        self._trying(lambda: self._admit(self._admission().resume(earlier)))

    def _trying(self, step: Callable[[], None]) -> None:
        try:
            step()
        except (EsbiError, OSError) as error:
            self.ask_for_id(self._subject, explain(error))

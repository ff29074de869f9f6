"""What is declared before the study, and the document that records it."""

from itertools import permutations
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from esbi.analysis.plan.frozen import frozen_plans
from esbi.core.errors import EsbiError, explain
from esbi.core.progress import Progress
from esbi.gui.studio.dialogs import confirm, open_outside
from esbi.gui.studio.fields import Fields
from esbi.gui.studio.layouts import Slot, card, field, scrolling
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.tasks import TaskBar
from esbi.gui.widgets import STRETCH, Part, button, column, frame, label, row
from esbi.run.plan import shown_together
from esbi.study.plan_settings import PREFERENCE, PlanSettings, outcomes
from esbi.study.settings import Settings

if TYPE_CHECKING:
    from esbi.workflows.plan import WrittenPlan

_FREEZING = (
    "ESBI records the plan with today's date and a checksum. The report will then open with this"
    " outcome, apply these rules, and list every later change. Until the first real run, you can"
    " freeze another plan in its place."
)


class PlanTab(QWidget):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self.open_study = open_study
        self._form, self._bar, self._outcome = Slot(), TaskBar(), label(role="muted")
        actions = row(
            button("Open the plan", lambda: self._write(freeze=False)),
            button("Freeze the plan…", self._freeze),
            (self._outcome, 1),
            spacing=10,
        )
        self.setLayout(column((self._form, 1), actions, self._bar, spacing=12))
        open_study.reloaded.connect(self._make)

    @property
    def _values(self) -> dict[str, Any]:
        return self.open_study.editor.settings["plan"]

    def showEvent(self, event: QShowEvent) -> None:
        """The outcomes depend on the other pages."""
        if not event.spontaneous():
            self._make()
            self._show_state()

    def _show_state(self) -> None:
        try:
            plans = frozen_plans(self.open_study.study)
        except (EsbiError, OSError) as error:
            self._outcome.setText(explain(error))
            return
        about = "You can print the plan for an ethics board or a pre-registration."
        self._outcome.setText(f"Last frozen on {plans[-1].utc[:10]}." if plans else about)

    def _settings(self) -> Settings:
        try:
            return self.open_study.editor.validated()
        except EsbiError:
            return self.open_study.study.settings

    def _make(self) -> None:
        if not self.isVisible():
            return
        fields, settings = Fields(self._values, self.open_study.edit), self._settings()
        self._form.put(
            scrolling(
                row((self._declared(fields, settings), 3), (self._rules(), 2), spacing=12),
                row((self._size(fields), 3), (self._notes(settings), 2), spacing=12),
            )
        )

    def _declared(self, fields: Fields, settings: Settings) -> QWidget:
        protocol, values, pairs = settings.protocol, self._values, Slot()
        sources = [
            p for p in permutations(settings.terms.all_sources, 2) if shown_together(protocol, p)
        ]
        conditions = list(permutations([each.name for each in protocol.conditions], 2))
        known = {
            name: text
            for name, text in outcomes(protocol).items()
            if (sources if name == PREFERENCE else conditions)
        }
        # What the file has stays on offer, so that opening the page changes nothing.
        written = values["outcome"]
        text = known.pop(PlanSettings(outcome=written).outcome_in(protocol), written)
        outcome = fields.combo(
            "outcome",
            {"": "Not declared"} | ({written: text} if written else {}) | known,
            shrinks=True,
        )

        def offer_pairs() -> None:
            offered = sources if values["outcome"] == PREFERENCE else conditions
            names = {pair: " against ".join(pair) for pair in (*offered, tuple(values["compare"]))}
            chosen = {"pair": tuple(values["compare"])}
            box = Fields(chosen, lambda: fields.set("compare", list(chosen["pair"]))).combo(
                "pair", {(): ""} | names | {(): "Every pair"}
            )
            pairs.put(frame(column(field("Compared", box)), ""))

        def other_outcome() -> None:
            if tuple(values["compare"]) not in (
                sources if values["outcome"] == PREFERENCE else conditions
            ):
                fields.set("compare", [])
            offer_pairs()

        outcome.currentIndexChanged.connect(other_outcome)
        offer_pairs()
        return card(
            label("Outcome", "heading"),
            field(
                "Hypothesis", fields.text("hypothesis", 58, "Say what you expect, in a sentence.")
            ),
            field("Primary outcome", outcome),
            pairs,
            STRETCH,
        )

    def _rules(self) -> QWidget:
        rules = Fields(self._values["exclude"], self.open_study.edit)
        return card(
            label("Exclude a subject who", "heading"),
            field(
                "Fails this many attention checks",
                rules.number("failed_checks", whole=True, none="No rule"),
            ),
            field(
                "Gives fewer answers than this",
                rules.number("least_answers", whole=True, none="No rule"),
            ),
            field(
                "Has a median question time under",
                rules.number("least_seconds", "s", none="No rule"),
            ),
            rules.check("unfinished", "Does not finish"),
            STRETCH,
        )

    def _size(self, fields: Fields) -> QWidget:
        places = {"window": "At your computer", "browser": "In their browser"}
        return card(
            label("Subjects", "heading"),
            row(
                field("Planned number", fields.number("subjects", whole=True, none="Not stated")),
                field("They take part", fields.combo("front_end", places)),
                spacing=12,
            ),
            field(
                "Why that many",
                fields.text("size_reason", 58),
                "The Results page can work out how many you need.",
            ),
            STRETCH,
        )

    def _notes(self, settings: Settings) -> QWidget:
        notes = self.open_study.editor.settings["source_notes"]
        typed = {name: notes.get(name, "") for name in (*settings.terms.lists, *notes)}

        def store() -> None:
            notes.clear()
            notes.update({name: note for name, note in typed.items() if note})
            self.open_study.edit()

        hint = "Say who or what made it, such as a model and its prompt."
        boxes: list[Part] = [
            field(f"How {name} was made", Fields(typed, store).text(name, 72, hint))
            for name in typed
        ]
        none = label(
            "If you add a term list of your own, you can note here how it was made.", "muted"
        )
        return card(label("Term lists", "heading"), *(boxes or [none]), STRETCH)

    def _freeze(self) -> None:
        if confirm(self, "Freeze the plan?", _FREEZING, "Freeze", "primary"):
            self._write(freeze=True)

    def _write(self, freeze: bool) -> None:
        if not self.open_study.save():
            return
        study = self.open_study.study

        def work(progress: Progress) -> "WrittenPlan":
            from esbi.workflows.plan import freeze_plan, write_plan

            return (freeze_plan if freeze else write_plan)(study)

        def done(written: "WrittenPlan") -> None:
            frozen = written.frozen
            state = f"Frozen on {frozen.utc[:10]} ({frozen.digest[:12]})." if frozen else "A draft."
            self._outcome.setText(" ".join([state, *written.notices]))
            open_outside(written.file)

        self._outcome.clear()
        self._bar.start("Writing the plan", work, done)

"""The rules of a run: time, order, conditions, texts and questionnaires."""

from typing import Any

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from esbi.core.protocol import Protocol, instructions_setting
from esbi.core.words import counted
from esbi.gui.studio.fields import Fields
from esbi.gui.studio.layouts import Slot, card, field, scrolling, tabs
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.page import Page
from esbi.gui.studio.plan_tab import PlanTab
from esbi.gui.studio.protocol_lists import INTERFACES, Conditions, Questionnaire
from esbi.gui.widgets import STRETCH, Part, button, column, frame, label, rich_text, row
from esbi.run.passages import markdown_html
from esbi.run.version import default_text

_ORDERS = {
    "random": ("Random", "Each subject's order follows from their ID and the seed."),
    "fixed": ("Fixed", "Everyone gets the order of the Questions page."),
    "latin": (
        "Balanced Latin square",
        (
            "The number in a subject's ID, such as the 7 of S07, picks one of a balanced set of"
            " orders."
        ),
    ),
}
_WHEN = {"before": "Before the questions", "after_block": "After each block", "after": "At the end"}
_TEXTS = {
    "consent": "Subjects see this first. Nothing is stored unless they agree.",
    "instructions": "Subjects read this before they practise with the list of terms.",
    "printed_instructions": "Subjects read this before they practise with the printed index.",
    "fulltext_instructions": "Subjects read this before they practise searching the text.",
    "debriefing": "Subjects read this at the end.",
}


class ProtocolPage(Page):
    title = "Protocol"
    lead = "Decide what happens in a run. The defaults are those of the original experiment."

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        names = [
            "Time and order",
            "Conditions",
            "Consent",
            "Instructions",
            "Debriefing",
            "Questionnaires",
        ]
        self._slots = [Slot() for _ in names]
        pages: dict[str, QWidget] = dict(zip(names, self._slots, strict=True))
        self.lay_out((tabs(pages | {"Plan": PlanTab(open_study)}), 1))
        open_study.reloaded.connect(self._make)
        self._make()

    @property
    def _values(self) -> dict[str, Any]:
        return self.open_study.editor.settings["protocol"]

    def status(self) -> tuple[bool, str]:
        values = self._values
        if values == Protocol().model_dump():
            return True, "Original design"
        conditions = len(values["conditions"])
        design = counted(conditions, "condition") if conditions else f"{values['order']} order"
        return True, f"{values['minutes']:g} min, {design}"

    def _make(self) -> None:
        forms: dict[str, QWidget] = {
            name: Questionnaire(self.open_study, when) for when, name in _WHEN.items()
        }
        instructions = {
            name: self._text_editor(instructions_setting(interface))
            for interface, name in INTERFACES.items()
        }
        views = [
            self._time_and_order(),
            Conditions(self.open_study),
            self._text_editor("consent"),
            tabs(instructions),
            self._text_editor("debriefing"),
            tabs(forms),
        ]
        for slot, view in zip(self._slots, views, strict=True):
            slot.put(view)

    def _time_and_order(self) -> QWidget:
        fields = Fields(self._values, self.open_study.edit)
        time = card(
            label("Time", "heading"),
            field(
                "For all the questions",
                fields.number("minutes", "min", least=0.01),
                "Practice, ratings and questionnaires are not timed.",
            ),
            field(
                "For one question",
                fields.number("question_seconds", "s", none="No limit"),
                "A limit that you set on the Questions page overrides this.",
            ),
            STRETCH,
        )
        order = card(
            label("Order of the questions", "heading"),
            fields.radios("order", _ORDERS),
            field("Seed", fields.number("seed", whole=True)),
        )
        reading = card(
            label("Reading", "heading"),
            field(
                "Pages that subjects may turn either way",
                fields.number("neighbour_pages", whole=True),
                "Keep this low, so that subjects use the terms and do not leaf through the book.",
            ),
            fields.check("show_progress", "Show how many questions there are"),
            STRETCH,
        )
        practice = card(
            label("Practice", "heading"),
            field(
                "Practice question",
                fields.text(
                    "training_question",
                    58,
                    "If you leave this empty, ESBI makes one from the terms.",
                ),
            ),
            STRETCH,
        )
        pairs = (time, order), (reading, practice)
        return scrolling(*(row((left, 1), (right, 1), spacing=12) for left, right in pairs))

    def _statements(self) -> list[Part]:
        box = Fields(self._values, self.open_study.edit).text("consent_statements", 58, "None")
        return [field("Statements that subjects must tick, one per line", box)]

    def _text_editor(self, name: str) -> QWidget:
        """Left as it is, ESBI's own text is not written into the study."""
        usual, preview = default_text(name, self.open_study.study.settings.protocol), Slot()
        box = QPlainTextEdit(self._values[name] or usual, tabChangesFocus=True)

        def replace_with_usual() -> None:
            # As an edit, so that Undo brings the experimenter's text back.
            box.selectAll()
            box.insertPlainText(usual)

        reset = button("Go back to ESBI's text", replace_with_usual, "quiet")

        def show() -> None:
            preview.put(rich_text(markdown_html(self._values[name] or usual)))
            reset.setEnabled(bool(self._values[name]))

        def store() -> None:
            text = box.toPlainText().strip()
            self._values[name] = "" if text == usual else text
            show()
            self.open_study.edit()

        box.textChanged.connect(store)
        show()
        left = column(
            (field(f"{name.replace('_', ' ').capitalize()}, in Markdown", box), 1),
            row((label(_TEXTS[name], "small"), 1), reset),
            *self._statements() if name == "consent" else [],
        )
        right = column(label("As subjects see it", "field"), card(scrolling(preview)), spacing=4)
        return frame(row((left, 1), (right, 1), spacing=12), "")

"""Asking how many subjects and questions the study needs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from esbi.core.progress import Progress
from esbi.gui.studio.dialogs import Dialog
from esbi.gui.studio.fields import Combo
from esbi.gui.studio.layouts import field, scrolling
from esbi.gui.studio.tasks import TaskBar
from esbi.gui.widgets import STRETCH, button, label, row
from esbi.run.plan import shown_together
from esbi.study.folder import Study

if TYPE_CHECKING:
    from esbi.workflows.power import PowerCurve

_FORM_HEIGHT = 240
_TALL = 600
_NO_PREFERENCE = "None"
_ABOUT = (
    "Say how strong an effect you hope to detect, and ESBI simulates studies like yours. Nothing"
    " is stored. Power is the chance of detecting the effect. The two standard deviations (SD)"
    " say how much subjects and terms differ. Take them from a pilot's report if you have one."
)


def _number(
    value: float, least: float, most: float, step: float, suffix: str = ""
) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=1 if step < 1 else 0, minimum=least, maximum=most)
    box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
    box.setSingleStep(step)
    box.setSuffix(suffix)
    box.setValue(value)
    return box


class PowerDialog(Dialog):
    def __init__(self, parent: QWidget, study: Study) -> None:
        protocol, sources = study.settings.protocol, study.settings.terms.all_sources
        rivals = [
            s for s in sources if any(shown_together(protocol, (s, o)) for o in sources if o != s)
        ]
        names = [each.name for each in protocol.conditions] if protocol.conditions[1:] else []
        source, odds = Combo(), _number(2, 1.1, 100, 0.1)
        source.addItems([*rivals, _NO_PREFERENCE])
        shares = {name: _number(65 if at else 80, 1, 99, 5, "%") for at, name in enumerate(names)}
        sd, term_sd, wanted = (
            _number(1, 0, 5, 0.1),
            _number(1, 0, 5, 0.1),
            _number(80, 50, 99, 5, "%"),
        )
        clicks, bar, outcome = _number(30, 1, 1000, 5), TaskBar(), label()
        outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        preference = [
            ("Preferred source", source),
            ("Its odds", odds),
            ("Clicks per subject", clicks),
        ]
        rows: list[Sequence[tuple[str, QWidget]]] = [
            preference * bool(rivals),
            [(f"Answered in “{name}”", box) for name, box in shares.items()],
            [
                ("SD between subjects", sd),
                ("SD between terms", term_sd),
                ("Wanted power", wanted),
            ],
        ]
        go = button("Work it out", self._start, "primary")
        form = (row(*(field(*each) for each in fields), spacing=12) for fields in rows if fields)
        area = scrolling(*form, row(go, STRETCH), bar, outcome)
        area.setMinimumHeight(_FORM_HEIGHT)
        title = "How many subjects and questions?"
        super().__init__(parent, title, _ABOUT, {"Close": ""}, (area, 1), width=680)
        self.resize(self.width(), min(_TALL, self.screen().availableGeometry().height() - 60))
        go.setDefault(True)
        scroll = area.verticalScrollBar()
        scroll.rangeChanged.connect(lambda _, end: scroll.setValue(end * bool(outcome.text())))
        bar.task.busy_changed.connect(go.setDisabled)
        self.finished.connect(bar.task.cancel)
        self._study, self._source, self._odds, self._shares = study, source, odds, shares
        self._numbers = sd, term_sd, clicks, wanted
        self.go, self.bar, self.outcome = go, bar, outcome

    def _start(self) -> None:
        study, source = self._study, self._source.currentText()
        prefer = [f"{source}={self._odds.value()}"] * (
            self._source.currentIndex() + 1 < self._source.count()
        )
        answered = [f"{name}={box.value()}%" for name, box in self._shares.items()]
        if prefer and len({box.value() for box in self._shares.values()}) < 2:
            answered = []
        sd, term_sd, clicks, percent = (box.value() for box in self._numbers)

        def work(progress: Progress) -> "list[PowerCurve]":
            from esbi.run.readiness import require_current_build
            from esbi.workflows.power import power

            require_current_build(study)
            return power(
                study, prefer, sd, term_sd, answered, int(clicks), percent / 100, progress=progress
            )

        def done(curves: "list[PowerCurve]") -> None:
            verdicts = ("\n".join(map(str.strip, each.verdict(percent / 100))) for each in curves)
            self.outcome.setText("\n\n".join(verdicts))

        self.outcome.clear()
        self.bar.start("Simulating studies", work, done)

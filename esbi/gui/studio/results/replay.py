"""Step or play through a run as its subject saw it."""

from PySide6.QtCore import QElapsedTimer, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QComboBox, QListWidget, QSlider, QWidget

from esbi.core.events import Action
from esbi.gui.subject.question_bar import clock_text
from esbi.gui.subject.run_view import RunView
from esbi.gui.widgets import button, column, frame, label, row, shortcut
from esbi.log.reader import StoredRun
from esbi.run.replay import Replay, describe
from esbi.run.screens import Screens

_SPEEDS = (1, 2, 5, 10, 30)
_FRAME_MS = 40


class ReplayWindow(QWidget):
    def __init__(self, stored: StoredRun) -> None:
        super().__init__()
        record = stored.record
        self.setWindowTitle(f"Replay of {record.subject} ({record.mode} run)")
        self.replay = Replay(stored)
        self.view = RunView()
        self.view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

        self.steps = QListWidget()
        self.steps.setAccessibleName("Steps")
        self.steps.setFrameShape(QListWidget.Shape.NoFrame)
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for event in self.replay.steps:
            indent = "" if event.kind is Action.STAGE else "     "
            self.steps.addItem(f"{clock_text(event.t)}   {indent}{describe(event)}")
        self.steps.currentRowChanged.connect(self._go_to_step)
        side = frame(column(label("Steps", "heading"), self.steps, margin=12))
        side.setFixedWidth(310)

        self.play = button("Play", self._toggle, "primary")
        self.play.setMinimumWidth(84)
        self.back = button("‹ Step", lambda: self._go_to_step(self.replay.step - 1))
        self.forward = button("Step ›", lambda: self._go_to_step(self.replay.step + 1))
        self._speed = QComboBox()
        self._speed.setAccessibleName("Speed")
        self._speed.addItems([f"{speed}×" for speed in _SPEEDS])
        self._slider = QSlider(Qt.Orientation.Horizontal)
        self._slider.setMaximum(int(self.replay.duration) + 1)
        self._slider.setAccessibleName("Time")
        self._slider.valueChanged.connect(self._go_to_time)
        self._time = label(role="muted", wrap=False)
        controls = [self.play, self.back, self.forward, self._speed]
        transport = frame(row(*controls, (self._slider, 1), self._time, margin=10))
        self.setLayout(column((row((self.view, 1), side), 1), transport, margin=10))

        self._since_frame = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._play_on)
        shortcut(self, self._toggle, "Space")
        self.resize(QSize(1500, 880).boundedTo(self.screen().availableSize() - QSize(20, 50)))
        self._show()

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
        else:
            if self.replay.t >= self.replay.duration:
                self.replay.go_to_step(0)
            self._since_frame.start()
            self._timer.start()
        self.play.setText("Pause" if self._timer.isActive() else "Play")

    def _play_on(self) -> None:
        seconds = self._since_frame.restart() / 1000 * _SPEEDS[self._speed.currentIndex()]
        self._go_to_time(self.replay.t + seconds)
        if self.replay.t >= self.replay.duration:
            self._toggle()

    def _go_to_step(self, step: int) -> None:
        self.replay.go_to_step(step)
        self._show()

    def _go_to_time(self, t: float) -> None:
        self.replay.go_to_time(t)
        self._show()

    def _show(self) -> None:
        replay, focused = self.replay, self.focusWidget() or self.steps
        screens = Screens(replay.state, replay.pictures)
        self.view.draw(screens.view(replay.t), screens, replay=True)
        # The subject's screens take the focus as they come up.
        (self.steps if self.view.isAncestorOf(focused) else focused).setFocus()
        with QSignalBlocker(self.steps), QSignalBlocker(self._slider):
            self.steps.setCurrentRow(replay.step)
            self._slider.setValue(int(replay.t))
        self._time.setText(f"{clock_text(replay.t)} of {clock_text(replay.duration)}")

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()

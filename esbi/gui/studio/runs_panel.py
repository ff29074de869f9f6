"""The study's runs, what is decided about them, and other stations."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from esbi.core.errors import EsbiError
from esbi.core.events import Mode
from esbi.core.words import counted
from esbi.gui.studio.dialogs import ask_text, choose_folder, combo_of, confirm, tell, telling
from esbi.gui.studio.layouts import field, tooltip
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.table import Column, TableView
from esbi.gui.studio.tasks import Task, TaskBar
from esbi.gui.subject.window import EXPERIMENTER_KEY
from esbi.gui.widgets import STRETCH, Part, button, column, label, row
from esbi.run.roster import Roster, RosterEntry
from esbi.study.decisions import Verdict
from esbi.study.folder_names import free_folder
from esbi.workflows import runs
from esbi.workflows.import_runs import Imported, import_logs
from esbi.workflows.pack import pack_study
from esbi.workflows.withdraw import ELSEWHERE, erase_withdrawn, withdraw

_TO_RESUME = f"To resume this run, run a subject with this ID and press {EXPERIMENTER_KEY}."


class RunsPanel(QWidget):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self._open_study, self._bar = open_study, TaskBar()
        self._roster = Roster([], [])
        columns = [
            Column("Subject", lambda entry: entry.stored.record.subject, 120),
            Column("Kind", lambda entry: entry.mode.value, 96),
            Column("State", runs.state, 100),
            Column("Answers", lambda entry: entry.stored.answers, 92, number=True),
            Column("Begun (UTC)", runs.started, 146),
            Column(
                "Station or platform id", lambda e: e.platform_id or e.stored.record.station, 190
            ),
            Column("Flags and notes", self._remarks),
        ]
        none = (
            "There are no runs yet. Try the study yourself as a pilot, then run your first subject."
        )
        self._table = TableView("Runs", columns, none, sortable=True)
        self._table.rows.dimmed = lambda entry: bool(entry.exclusion)
        self._table.chosen.connect(self._offer)
        self._hint = label(role="small")
        self._relabel = button("Relabel…", self._ask_relabel)
        self._exclude = button("Exclude…", self._ask_exclude)
        self._link = button("Link…", self._ask_link)
        self._actions = [
            button("Replay", self._replay),
            button("Note…", self._ask_note),
            self._link,
            self._relabel,
            self._exclude,
            button("Withdraw…", self._withdraw, "danger"),
        ]
        stations = [] if open_study.at_station else self._station_buttons()
        heading = row((self._hint, 1), *stations)
        actions = row(*self._actions[:-1], STRETCH, self._actions[-1])
        self.setLayout(column(heading, (self._table.framed(), 1), self._bar, actions))
        open_study.looked.connect(self._show)
        self._bar.task.busy_changed.connect(self._offer)
        self._bar.task.failed.connect(open_study.refresh)
        self._offer()
        # An old log may have been copied in, or a withdrawal cut short.
        study = open_study.study
        Task(self).start(lambda progress: erase_withdrawn(study), self._show_remains)

    def _show_remains(self, problems: list[str]) -> None:
        if problems:
            self._bar.show_problem(f"A subject has withdrawn. {problems[0]}")

    def _station_buttons(self) -> list[QPushButton]:
        pack = button("Pack for another station…", self._pack, "quiet")
        bring_in = button("Import a station's logs…", self._import, "quiet")
        for each in (pack, bring_in):
            self._bar.task.busy_changed.connect(each.setDisabled)
        return [pack, bring_in]

    def _remarks(self, entry: RosterEntry) -> str:
        return "; ".join(
            filter(None, [entry.where, *runs.flags(self._roster, entry), *entry.notes])
        )

    def _show(self) -> None:
        if self._open_study.roster_problem:
            self._bar.show_problem(self._open_study.roster_problem)
        roster = self._open_study.roster or Roster([], [])
        # The panel that serves the study says what is wrong with a visitor's file.
        with suppress(EsbiError, OSError):
            roster = runs.with_visitors(self._open_study.study, roster)
        if roster.notices and roster.notices != self._roster.notices:
            self._bar.show_problem(" ".join(roster.notices))
        if (roster.runs, roster.notices) == (self._roster.runs, self._roster.notices):
            return
        earlier: RosterEntry | None = self._table.current
        same = len(roster.runs) == len(self._roster.runs)
        kept = earlier.stored.record.id if earlier and same else ""
        self._roster = roster
        self._table.show_items(roster.runs[::-1], lambda entry: entry.stored.record.id == kept)

    def _offer(self) -> None:
        entry: RosterEntry | None = self._table.current
        for action in self._actions:
            action.setEnabled(entry is not None and not self._bar.task.busy)
        self._hint.setText(_TO_RESUME if entry and not entry.stored.finished else "")
        self._hint.setToolTip(tooltip(self._hint.text()))
        if entry:
            self._exclude.setText("Include…" if entry.exclusion else "Exclude…")
            if entry.mode is Mode.SIMULATED:
                self._relabel.setEnabled(False)
            if not self._others(entry):
                self._link.setEnabled(False)

    def _others(self, entry: RosterEntry) -> list[RosterEntry]:
        """Those that it could be linked to, namesakes first."""
        others = [other for other in self._roster.runs if other.person != entry.person]
        subject = entry.stored.record.subject
        return sorted(others, key=lambda other: other.stored.record.subject != subject)

    def _ask(self, title: str, text: str, verb: str, *before: Part, name: str = "Reason") -> str:
        about = f"{runs.caption(self._table.current)}.\n\n{text}"
        return ask_text(self, title, about, name, verb, "", *before)

    def _decide(self, entry: RosterEntry, verdict: Verdict, reason: str, value: str = "") -> None:
        if reason:
            with telling(self, "The decision cannot be stored"):
                runs.annotate(self._open_study.study, entry, verdict, reason, value)
            self._open_study.refresh()

    def _ask_note(self) -> None:
        entry, text = (
            self._table.current,
            "The note is for whoever analyses the study. Do not name anyone in it.",
        )
        self._decide(entry, Verdict.NOTE, self._ask("Add a note", text, "Add", name="Note"))

    def _ask_exclude(self) -> None:
        entry = self._table.current
        if entry.exclusion:
            text = f"This run is left out of the results. The reason is: {entry.exclusion}"
            self._decide(entry, Verdict.INCLUDE, self._ask("Include the run", text, "Include"))
        else:
            text = (
                "The run stays in the log, but is left out of the results. You can include it"
                " again later."
            )
            self._decide(entry, Verdict.EXCLUDE, self._ask("Exclude the run", text, "Exclude"))

    def _ask_relabel(self) -> None:
        entry = self._table.current
        mode = Mode.PILOT if entry.mode is Mode.REAL else Mode.REAL
        reason = self._ask(
            f"Relabel the run as {mode}",
            "Real runs count in the results, and pilots do not.",
            "Relabel",
        )
        self._decide(entry, Verdict.RELABEL, reason, mode.value)

    def _ask_link(self) -> None:
        entry = self._table.current
        others = self._others(entry)
        box = combo_of(list(map(runs.caption, others)))
        text = (
            "Link two runs if the same person made both. They then count as one subject, and are"
            " withdrawn together."
        )
        reason = self._ask("Link two runs", text, "Link", field("The person's other run", box))
        self._decide(entry, Verdict.LINK, reason, others[box.currentIndex()].stored.record.id)

    def _replay(self) -> None:
        from esbi.gui.studio.results.replay import ReplayWindow

        with telling(self, "The run cannot be replayed"):
            window = ReplayWindow(self._table.current.stored)
            window.setParent(self, Qt.WindowType.Window)
            window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            window.show()

    def _withdraw(self) -> None:
        entry, study = self._table.current, self._open_study.study
        matched = runs.with_linked(self._roster, [entry])
        lines = [
            (
                "This erases the following from every log and record of the study. It cannot be"
                " undone."
            ),
            *(f"• {runs.caption(each)}" for each in matched),
            *["Another run has this ID and is not linked. It is kept."] * entry.shares_id,
            *(
                f"A log could not be read, and may hold more of their runs. {each}"
                for each in self._roster.failures
            ),
        ]
        title = f"Withdraw “{entry.stored.record.subject}”?"
        if confirm(self, title, "\n\n".join(lines), f"Erase {counted(len(matched), 'run')}"):
            ids = [each.stored.record.id for each in matched]
            self._bar.start("Erasing", lambda progress: withdraw(study, ids), self._withdrawn)

    def _withdrawn(self, problems: list[str]) -> None:
        self._open_study.refresh()
        title = "Withdrawn, but not yet erased everywhere" if problems else "The subject is erased"
        tell(self, title, "\n\n".join([*problems, ELSEWHERE]))

    def _pack(self) -> None:
        if not self._open_study.save() or not (
            place := choose_folder(self, "Choose where to put the pack")
        ):
            return
        study = self._open_study.study
        out = free_folder(place, study.title, "station")
        text = (
            f"Copy {out} to each station, and open it there in ESBI. It holds no answers or logs, "
            "and needs no language model or network.\n\n"
            "Afterwards, bring each copy back and import it."
        )
        self._bar.start(
            "Packing",
            lambda progress: pack_study(study, out),
            lambda pack: tell(self, "The study is packed", text),
        )

    def _import(self) -> None:
        if place := choose_folder(self, "Choose a station's folder, or a folder of logs"):
            work = partial(import_logs, self._open_study.study, [place])
            self._bar.start("Importing logs", work, self._imported)

    def _imported(self, imported: Imported) -> None:
        self._open_study.refresh()
        title = "Not everything was imported" if imported.failures else "The logs are imported"
        tell(self, title, "\n\n".join([imported.summary(), *imported.failures]))

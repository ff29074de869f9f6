"""Writing, importing and ordering the questions."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from esbi.core.events import Mode
from esbi.core.progress import Progress
from esbi.core.protocol import Question
from esbi.core.words import counted
from esbi.gui.studio.dialogs import (
    CANCEL,
    Dialog,
    choose_file,
    confirm,
    open_outside,
    tell,
    telling,
)
from esbi.gui.studio.fields import Combo, Fields
from esbi.gui.studio.layouts import Slot, card, empty_state, field, scrolling
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.page import Page
from esbi.gui.studio.reach_panel import ReachPanel, tally
from esbi.gui.studio.table import Column, TableView
from esbi.gui.studio.tasks import Task
from esbi.gui.subject.window import SubjectWindow
from esbi.gui.widgets import STRETCH, button, column, frame, label, row, shortcut
from esbi.study.folder import Study
from esbi.study.questions import read_questions
from esbi.terms.overview import Reach, favoured

Reaches = dict[tuple[str, str], dict[str, Reach]]
"""By a question's words and pages."""

_TYPING_MS = 200
_DIFFICULTIES: dict[float | None, str] = {
    None: "Not rated",
    1: "1 very easy",
    2: "2 easy",
    3: "3 moderate",
    4: "4 hard",
    5: "5 very hard",
}


class QuestionsPage(Page):
    title = "Questions"
    lead = (
        "Subjects see only the question. You need the answer and its pages for grading and"
        " analysis."
    )

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._reaches: Reaches = {}
        self._reaching = Task(self)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self._find_reaches)
        self._editor, self._reach, self._absent = Slot(), ReachPanel(), Slot()
        self._stack = QStackedWidget()
        self._stack.addWidget(self._absent)
        # The terms would steer the wording, so they show only when asked for, and go at an edit.
        self._reveal = button("Show which terms it favours", lambda: self._set_revealed(True))
        right = scrolling(self._editor, row(self._reveal, STRETCH), self._reach)
        self._stack.addWidget(frame(row((self._make_list(), 4), (right, 5), spacing=12), ""))
        self.lay_out((self._stack, 1))
        open_study.reloaded.connect(lambda: self._show(self._table.current or 0))
        open_study.loaded.connect(self._forget_reaches)
        self._show(0)

    def showEvent(self, event: QShowEvent) -> None:
        """Questions may have been written on the Book page."""
        if len(self._questions) != len(self._table.rows.items):
            self._show(len(self._questions))
        self._find_reaches()

    @property
    def _questions(self) -> list[Question]:
        return self.open_study.editor.questions

    def _is_asked(self, question: Question) -> bool:
        chosen = self.open_study.editor.settings["questions"]["set"]
        return chosen.casefold() in ("", question.set.casefold())

    def status(self) -> tuple[bool, str]:
        if self.open_study.editor.unreadable:
            return False, "Cannot be read"
        asked = sum(map(self._is_asked, self.open_study.editor.written_questions))
        return bool(asked), counted(asked, "question") if asked else "None yet"

    def _make_list(self) -> QWidget:
        columns = [
            Column("ID", lambda at: self._questions[at].id, 58),
            Column("Question", lambda at: self._questions[at].question),
            Column("Favours", lambda at: ", ".join(favoured(self._reach_of(at))), 92),
        ]
        self._table = TableView("Questions", columns)
        self._table.rows.dimmed = lambda at: not self._is_asked(self._questions[at])
        self._table.chosen.connect(self._open)
        self._set = Combo("The set that subjects get", shrinks=True)
        self._set.activated.connect(self._choose_set)
        self._tally = label(role="small")
        tools = row(button("Add", self._add), button("Import…", self._import), (self._set, 1))
        actions = row(
            button("Move up", lambda: self._move(-1)),
            button("Move down", lambda: self._move(1)),
            STRETCH,
            button("Delete", self._delete, "danger"),
        )
        shortcut(self, lambda: self._move(-1), "Alt+Up")
        shortcut(self, lambda: self._move(1), "Alt+Down")
        return frame(column(tools, (self._table.framed(), 1), self._tally, actions), "")

    def _show(self, select: int) -> None:
        """After questions were added, removed, moved or replaced."""
        last = len(self._questions) - 1
        self._table.show_items(range(last + 1), lambda at: at == min(select, last))
        self._stack.setCurrentIndex(1 if self._questions else 0)
        if problem := self.open_study.editor.unreadable:
            mend = button(
                "Open the file", lambda: open_outside(self.open_study.study.questions_file)
            )
            again = button("Read it again", self.open_study.catch_up, "primary")
            self._absent.put(empty_state("The question file has a mistake", problem, mend, again))
        elif not self._questions:
            text = (
                "Write questions here or on the Book page. You can also import a CSV, TSV or XLSX"
                " file that has the column “question”, and perhaps “id”, “answer”, “pages” and"
                " “difficulty”."
            )
            choices = (
                button("Write a question", self._add, "primary"),
                button("Import…", self._import),
            )
            self._absent.put(empty_state("What will subjects look up?", text, *choices))
        self._edited()

    def _edited(self) -> None:
        chosen = self.open_study.editor.settings["questions"]["set"]
        names = {name.casefold(): name for name in [*(q.set for q in self._questions), chosen]}
        self._set.clear()
        self._set.addItem("Ask every question", "")
        for name in filter(None, names.values()):
            self._set.addItem(f"Ask only the set “{name}”", name)
        self._set.setCurrentIndex(self._set.findData(chosen))
        self._table.repaint_rows()
        self._pause.start()
        self.open_study.edit()

    def _choose_set(self) -> None:
        self.open_study.editor.settings["questions"]["set"] = self._set.currentData()
        self._edited()

    def _open(self) -> None:
        if (at := self._table.current) is None:
            return
        values = self._questions[at].model_dump()

        def store() -> None:
            if values["question"] != self._questions[at].question:
                self._set_revealed(False)
            self._questions[at] = Question(**values | {"seconds": values["seconds"] or None})
            self._edited()

        fields, rated = Fields(values, store), values["difficulty"]
        difficulties = _DIFFICULTIES | ({} if rated in _DIFFICULTIES else {rated: f"{rated:g}"})
        self._wording = fields.text("question", 58)
        limit = fields.number("seconds", "s", none="Default")
        limit.setFixedWidth(84)
        details = row(
            (field("ID", fields.line("id")), 1),
            (field("Set", fields.line("set", "None")), 1),
            (field("Difficulty", fields.combo("difficulty", difficulties, shrinks=True)), 2),
            field("Time limit", limit),
        )
        pages = field("Answer pages", fields.line("pages", "Such as 72-74, 80"))
        trial = column(STRETCH, button("Try it as a subject", self._try))
        self._editor.put(
            card(
                field("Question", self._wording),
                field("Reference answer", fields.text("answer", 58)),
                row(pages, trial),
                *[field("Its place in the book", fields.text("passage", 58))]
                if values["passage"]
                else [],
                details,
                spacing=8,
            )
        )
        self._set_revealed(False)
        self._show_reach()

    def _set_revealed(self, revealed: bool) -> None:
        self._reach.setVisible(revealed)
        self._reveal.setVisible(not revealed)

    def _add(self) -> None:
        chosen = self.open_study.editor.settings["questions"]["set"]
        self._questions.append(
            Question(id=self.open_study.editor.free_id(), question="", set=chosen)
        )
        self._show(len(self._questions))
        self._wording.setFocus()

    def _move(self, step: int) -> None:
        at = self._table.current
        if at is not None and 0 <= at + step < len(self._questions):
            self._questions.insert(at + step, self._questions.pop(at))
            self._show(at + step)

    def _delete(self) -> None:
        at = self._table.current
        question = self._questions[at]
        title = f"Delete question {question.id}?"
        if not question.question or confirm(self, title, question.question, "Delete"):
            self._table.show_items([])
            del self._questions[at]
            self._show(at)

    def _import(self) -> None:
        if not (file := choose_file(self, "Choose the questions", (".csv", ".tsv", ".xlsx"))):
            return
        with telling(self, "The questions cannot be imported"):
            incoming = read_questions(file)
            if (first := len(self.open_study.editor.written_questions)) and incoming:
                incoming = self._in_set(incoming)
                if not incoming:
                    return
            self._table.show_items([])
            added = self.open_study.editor.add_questions(incoming)
            self._show(first)
            if added < len(incoming) or not added:
                text = (
                    f"{file.name} has {counted(len(incoming), 'question')}. Any that the study"
                    " already had were left out."
                )
                tell(self, f"{counted(added, 'question')} added", text)

    def _in_set(self, questions: list[Question]) -> list[Question]:
        """Empty if cancelled."""
        box = QLineEdit(placeholderText="None")
        title = f"Add {counted(len(questions), 'question')}"
        text = (
            "They are added after your own questions. If you name a set for them, you can later"
            " ask only that set."
        )
        choices = {CANCEL: "", "Add": "primary"}
        if not Dialog(self, title, text, choices, field("Set", box)).answer():
            return []
        return [
            each.model_copy(update={"set": box.text().strip() or each.set}) for each in questions
        ]

    def _try(self) -> None:
        question, study = self._questions[self._table.current], self.open_study.study
        if not question.question or not self.open_study.overview:
            tell(self, "Not yet", "Type the question and build the terms before you try it.")
            return
        # One question cannot fill several blocks.
        plain = study.settings.protocol.model_copy(update={"conditions": []})
        study = Study(study.folder, study.settings.model_copy(update={"protocol": plain}))
        self.open_study.run_subject(SubjectWindow(study, Mode.PILOT, trial=[question]))

    def _reach_of(self, at: int) -> dict[str, Reach]:
        return self._reaches.get((self._questions[at].question, self._questions[at].pages), {})

    def _forget_reaches(self) -> None:
        self._reaching.abandon()
        self._take_reaches({})
        self._find_reaches()

    def _find_reaches(self) -> None:
        # Not for a hidden page, since in a large study it would hold up the others.
        if (overview := self.open_study.overview) is None or not self.isVisible():
            return
        questions, known = list(self._questions), self._reaches

        def work(progress: Progress) -> Reaches:
            found = {}
            for done, question in enumerate(questions):
                progress("Following the questions", done / len(questions))
                key = question.question, question.pages
                found[key] = known.get(key) or overview.reach(question)
            return found

        self._reaching.start(work, self._take_reaches)

    def _take_reaches(self, reaches: Reaches) -> None:
        self._reaches = reaches
        self._table.repaint_rows()
        placed = [at for at, q in enumerate(self._questions) if q.pages and self._is_asked(q)]
        self._tally.setText(tally(list(filter(None, map(self._reach_of, placed)))))
        self._show_reach()

    def _show_reach(self) -> None:
        if (at := self._table.current) is not None:
            self._reach.show_reach(
                self.open_study.overview, self._questions[at], self._reach_of(at)
            )

"""An open study: the steps on the left, the page, and a footer that says what comes next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from esbi.gui.studio.book_page import BookPage
from esbi.gui.studio.dialogs import open_outside
from esbi.gui.studio.layouts import Line, tile, tooltip
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.page import Page
from esbi.gui.studio.protocol_page import ProtocolPage
from esbi.gui.studio.questions_page import QuestionsPage
from esbi.gui.studio.results_step import ResultsStep
from esbi.gui.studio.run_page import RunPage
from esbi.gui.studio.serve_panel import ServePanel
from esbi.gui.studio.terms_page import TermsPage
from esbi.gui.widgets import STRETCH, button, column, frame, label, row, set_role, shortcut
from esbi.study.builds import is_built
from esbi.study.editor import StudyEditor

_PAGES: list[type[Page]] = [BookPage, TermsPage, QuestionsPage, ProtocolPage, RunPage, ResultsStep]
_SIDEBAR_WIDTH, _NARROW_SIDEBAR_WIDTH = 216, 166
_ROOMY = QSize(1080, 600)
_TITLE_CHARACTERS = 70


class _Step:
    def __init__(self, number: int, page: Page, go: Callable[[], None]) -> None:
        self.page = page
        self.badge, self.detail = label(str(number), "to-do", wrap=False), Line(role="small")
        self.badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.button = tile(page.title, self.detail, go, self.badge)
        self.button.setCheckable(True)
        self.button.setAutoExclusive(True)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def update(self) -> None:
        done, detail = self.page.status()
        set_role(self.badge, "done" if done else "to-do")
        self.detail.setText(detail)
        self.button.setAccessibleDescription(detail)


class StudyView(QWidget):
    def __init__(self, editor: StudyEditor, leave: Callable[[], object]) -> None:
        super().__init__()
        self.open_study = open_study = OpenStudy(self, editor)
        self._stack = QStackedWidget()
        self._steps: list[_Step] = []
        kinds: list[type[Page]] = [RunPage] if open_study.at_station else _PAGES
        for number, kind in enumerate(kinds, 1):
            page = kind(open_study)
            # What does not fit a small screen is scrolled to, and never cut off.
            area = QScrollArea(widgetResizable=True)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            area.setWidget(page)
            self._stack.addWidget(area)
            self._steps.append(_Step(number, page, partial(self.go_to, page.title)))
            shortcut(self, partial(self.go_to, page.title), f"Ctrl+{number}")
        self._name = label(role="heading")
        self._notice = label(role="muted")
        self._discard = button("Discard", open_study.discard, "quiet")
        self._save = button("Save", open_study.save)
        self._build = button("Build now", open_study.build)
        self._next = button("", self._go_on, "primary")
        body = column((self._stack, 1), self._footer(), spacing=0)
        self.setLayout(row(self._sidebar(leave), (body, 1), spacing=0))
        shortcut(self, open_study.save, "Ctrl+S")
        open_study.changed.connect(self._update)
        open_study.review_wanted.connect(partial(self.go_to, "Terms"))
        built = is_built(editor.study)
        self.go_to("Run" if open_study.at_station or (built and editor.questions) else "Questions")
        open_study.refresh()

    def _sidebar(self, leave: Callable[[], object]) -> QWidget:
        kind = label("STATION'S COPY" if self.open_study.at_station else "STUDY", "caption")
        folder = button("Show folder", lambda: open_outside(self.open_study.study.folder), "quiet")
        folder.setToolTip(tooltip(str(self.open_study.study.folder.resolve())))
        self._titles = frame(column(kind, self._name, spacing=4, margin=10), "")
        parts = (
            self._titles,
            *(step.button for step in self._steps),
            STRETCH,
            row(folder, STRETCH),
            row(button("All studies", leave, "quiet"), STRETCH),
        )
        sidebar = frame(column(*parts, spacing=2, margin=10), "sidebar")
        self._side = sidebar
        return sidebar

    def resizeEvent(self, event: QResizeEvent) -> None:
        compact = self.width() < _ROOMY.width() or self.height() < _ROOMY.height()
        self._side.setFixedWidth(_NARROW_SIDEBAR_WIDTH if compact else _SIDEBAR_WIDTH)
        self._titles.setVisible(not compact)
        for step in self._steps:
            step.detail.setVisible(not compact)
            step.button.setFixedHeight(38 if compact else 54)
            step.page.set_compact(compact)

    def _footer(self) -> QWidget:
        actions = self._discard, self._save, self._build, self._next
        layout = row((self.open_study.builder, 3), (self._notice, 1), *actions, spacing=10)
        layout.setContentsMargins(24, 8, 24, 8)
        self._notice.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bottom = frame(layout, "footer")
        self._bottom.setMinimumHeight(56)
        self.open_study.builder.task.failed.connect(self._update)
        return self._bottom

    def may_leave(self) -> bool:
        servers = self.findChildren(ServePanel)
        return self.open_study.may_leave() and all(each.may_leave() for each in servers)

    def go_to(self, title: str) -> None:
        step = next(step for step in self._steps if step.page.title == title)
        step.button.setChecked(True)
        self._stack.setCurrentIndex(self._steps.index(step))
        if not step.button.hasFocus():
            step.page.setFocus()
        self._update()

    def _following(self) -> Page | None:
        rest = self._steps[self._stack.currentIndex() + 1 :]
        return rest[0].page if rest else None

    def _go_on(self) -> None:
        if (page := self._following()) and self.open_study.save():
            self.go_to(page.title)

    def _update(self) -> None:
        open_study, following = self.open_study, self._following()
        title = open_study.study.title
        self._name.setText(title[:_TITLE_CHARACTERS] + "…" * (len(title) > _TITLE_CHARACTERS))
        for step in self._steps:
            step.update()
        edited = bool(open_study.editor.edited_files())
        stale = open_study.current is False and not open_study.building and not edited
        lack = "The terms are out of date." if open_study.overview else "The terms are not built."
        self._notice.setText(
            open_study.unreadable or ("Unsaved changes" if edited else lack * stale)
        )
        set_role(self._notice, "warning" if open_study.unreadable else "muted")
        self._discard.setVisible(edited)
        self._save.setVisible(edited)
        self._build.setVisible(stale)
        self._next.setVisible(following is not None)
        self._next.setText(f"Next: {following.title}" if following else "")
        # On the Run page the next thing to do is to run someone.
        set_role(self._next, "" if isinstance(following, ResultsStep) else "primary")
        self._bottom.setVisible(
            bool(following or self._notice.text() or not open_study.builder.isHidden())
        )

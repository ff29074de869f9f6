"""A visit in the lab, where subjects are given an id and an experimenter is at hand."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING

from esbi.core.errors import EsbiError, Withdrawn, explain
from esbi.core.events import Mode, Stage
from esbi.core.protocol import Question
from esbi.run.run import Run
from esbi.run.view import Card, Field, Line, button, card, warning
from esbi.run.visit import Cover, Visit
from esbi.study.folder import Study

if TYPE_CHECKING:
    # Whoosh and sqlite-utils are slow to load, and the first screen does not wait for them.
    from esbi.log.reader import StoredRun
    from esbi.run.admission import Admission

_MAX_ID_CHARACTERS = 40
_EXTRA_SECONDS = 300


class StationVisit(Visit):
    def __init__(
        self,
        study: Study,
        mode: Mode,
        subject: str = "",
        trial: Sequence[Question] | None = None,
        now: Callable[[], float] = time.perf_counter,
    ) -> None:
        """`trial` goes straight to those questions, past consent and the practice."""
        super().__init__(
            study.settings.protocol, study.pictures_folder, now, sys.platform == "darwin"
        )
        self._study, self._mode, self._trial = study, mode, trial
        self._subject, self._problem = subject.strip(), ""
        self._earlier: StoredRun | None = None
        self._asking = "waiting" if self._subject or trial else "id"
        self.over = False
        """The experimenter has said that the window may close."""

    @cached_property
    def _loading(self) -> "Future[Admission]":
        """Begun by the first tick: after the first paint, while the subject types their id."""

        def load() -> "Admission":
            from esbi.run.admission import Admission

            return Admission(self._study, self._mode, self._trial)

        pool = ThreadPoolExecutor(1)
        loading = pool.submit(load)
        pool.shutdown(wait=False)
        return loading

    def admit(self, run: Run) -> None:
        super().admit(run)
        run.holding = True

    def tick(self) -> None:
        super().tick()
        if self._loading.done() and self._asking == "waiting":
            self._trying(self._start_trial if self._trial else self._look_up)

    def call_experimenter(self) -> None:
        if self.run is None and self._asking == "used":
            self._asking = "earlier"
        elif self.run is None or self.run.halt or self.run.state.stage is Stage.DONE:
            self.over = True
        else:
            self._asking = ""
            self.run.pause()

    def close(self) -> None:
        if self.run:
            self.run.pause(by="close")
            self.run.save()
        if self._loading.exception() is None:
            self._loading.result().close()

    def _cover(self) -> Cover | None:
        say, run = self._say, self.run
        if run and run.state.paused and not run.halt:
            if self._asking != "end":
                return Cover("paused", self._paused_card(run))
            answers = [
                button("go_on", say("back")),
                button("really_end", say("really_end"), "primary"),
            ]
            return Cover(
                "end", card(say("end_title"), say("end_text"), buttons=answers, focus="go_on")
            )
        match self._asking:
            case "waiting":
                return Cover("waiting", card(say("welcome"), say("getting_ready")))
            case "id":
                return Cover("id", self._id_card())
            case "used":
                advice = say("id_used_advice", id=self._subject)
                back = button("change_id", say("change_id"))
                return Cover(
                    "used", card(say("id_used"), advice, buttons=[back], focus="change_id")
                )
            case "earlier":
                return Cover("earlier", self._earlier_card())
        cover = super()._cover()
        if cover and cover.name == "declined":
            cover.card["buttons"].append(button("start_over", say("start_over")))
        if cover and run and run.halt and not isinstance(run.halt, Withdrawn):
            cover.card["notes"] += warning(str(run.halt))
        return cover

    def _id_card(self) -> Card:
        say = self._say
        box = Field(
            id="subject",
            kind="line",
            label=say("subject_id"),
            options=[],
            ends=[],
            value=self._subject,
            longest=_MAX_ID_CHARACTERS,
        )
        return card(
            say("welcome"),
            say("ask_for_id"),
            fields=[box],
            notes=warning(self._problem),
            buttons=[button("identify", say("continue"), "primary")],
            focus="subject",
        )

    def _earlier_card(self) -> Card:
        say, earlier = self._say, self._earlier
        assert earlier
        started, title = earlier.record.started, say("earlier_run", id=earlier.record.subject)
        facts = {"day": started[:10], "time": started[11:16], "count": earlier.answers}
        answers = [button("change_id", say("back")), button("separate", say("separate_run"))]
        if earlier.finished:
            return card(title, say("earlier_finished", **facts), buttons=answers, focus="change_id")
        answers.append(button("resume_earlier", say("resume_earlier"), "primary"))
        lines = say("earlier_unfinished", **facts), Line(role="muted", text=say("earlier_advice"))
        return card(title, *lines, buttons=answers, focus="resume_earlier")

    def _paused_card(self, run: Run) -> Card:
        say, extra = self._say, run.state.extra_seconds[run.state.block_number]
        answers = [
            button("end", say("end_run")),
            button("close", say("close_window")),
            button("extra", say("extra_time", time=say.duration(_EXTRA_SECONDS))),
            button("retry", say("resume"), "primary"),
        ]
        given = Line(role="muted", text=say("extra_time_given", time=say.duration(extra)))
        notes = [given] if extra else []
        return card(say("paused"), say("paused_text"), notes=notes, buttons=answers, focus="retry")

    def _press(self, name: str, values: Mapping[str, str]) -> None:
        match name:
            case "identify":
                self._subject = values.get("subject", "").strip()[:_MAX_ID_CHARACTERS]
                if self._subject:
                    self._trying(self._look_up)
            case "change_id" | "start_over":
                self._asking, self._problem = "id", ""
                self._subject = self._subject if name == "change_id" else ""
            case "separate":
                self._asking = ""
            case "resume_earlier" if earlier := self._earlier:
                self._trying(lambda: self.admit(self._loading.result().resume(earlier)))
            case "end":
                self._asking = "end"
            case "really_end" if self.run:
                self.run.end()
            case "extra" if self.run:
                self.run.give_time(_EXTRA_SECONDS)
            case "close":
                self.over = True
            case _:
                super()._press(name, values)

    def _look_up(self) -> None:
        admission = self._loading.result()
        admission.check_id(self._subject)
        self._use(admission.version.protocol)
        self._earlier = admission.earlier_run(self._subject)
        self._asking = "used" if self._earlier else ""

    def _start(self) -> None:
        self._trying(lambda: self.admit(self._loading.result().start(self._subject)))

    def _start_trial(self) -> None:
        run = self._loading.result().start("trial 1")
        run.proceed()
        run.give_up()
        run.proceed()
        self.admit(run)

    def _trying(self, step: Callable[[], None]) -> None:
        try:
            step()
        except (EsbiError, OSError) as error:
            self._asking, self._problem = "id", explain(error)

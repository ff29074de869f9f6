"""Who is let in, whose run is whose, and what becomes of runs that are left."""

import hashlib
import logging
import secrets
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from esbi.analysis.plan.frozen import rules_in_force
from esbi.analysis.plan.rules import apply_rules
from esbi.core.errors import EsbiError, Withdrawn, explain
from esbi.core.events import Block, FrontEnd, Mode, Stage
from esbi.log.reader import StoredRun
from esbi.log.station import station_log
from esbi.run.admission import Admission
from esbi.run.balance import Cells
from esbi.run.browser_visit import BrowserVisit
from esbi.run.roster import RosterEntry, read_roster
from esbi.run.run import Run
from esbi.study.decisions import Verdict
from esbi.study.folder import Study
from esbi.study.plan_settings import ExclusionRules
from esbi.study.visitors import GENERAL, PILOT, Visitor, VisitorFiles, Whereabouts
from esbi.web import limits
from esbi.web.exchange import Exchange, Message

_KEPT_AFTER_THE_END_SECONDS = 120
_BUSY_SECONDS = 5

report = logging.getLogger("esbi.web")


@dataclass(eq=False)
class Guest:
    """Someone who has a run."""

    visitor: Visitor
    stored: StoredRun
    """As it was when it was last out of memory."""
    exchange: Exchange | None = None
    last_action: float = field(default_factory=lambda: time.monotonic())
    """Or the server's start: nobody is to blame for the time that it was down."""

    @property
    def run(self) -> Run | None:
        return self.exchange.visit.run if self.exchange else None

    @property
    def over(self) -> bool:
        return self.run.state.stage is Stage.DONE if self.run else self.stored.finished

    @property
    def dropped_out(self) -> bool:
        return bool(self.run.state.ended_by if self.run else self.stored.ended_by)


class Reception:
    def __init__(self, study: Study, mode: Mode) -> None:
        self._settings, self.files = study.settings.web, VisitorFiles(study)
        self.admission = Admission(study, mode, front_end=FrontEnd.BROWSER)
        self._cells = Cells(self.admission.version)
        self._general = PILOT if mode is Mode.PILOT else GENERAL
        self.key = self.files.make_links()[self._general]
        self._links: tuple[float, dict[str, str]] = 0, {}
        self._closed, self._busy_until = False, 0.0
        self._new_visits = limits.Allowance(*limits.NEW_VISITS)
        self._new_runs = limits.Allowance(*limits.NEW_RUNS)
        self._waiting: OrderedDict[tuple[str, str], Exchange] = OrderedDict()
        self._posted: object = None
        # First, since it renames the log of a study that has been moved.
        station_log(study.logs_folder)
        roster, visitors = read_roster(study), self.files.visitors()
        # A subject whose run cannot be seen would be let in again as a newcomer.
        if roster.failures:
            raise roster.failures[0]
        self._guests = {
            _who(visitor.platform_id, visitor.browser): Guest(visitor, entry.stored)
            for entry in roster.runs
            if entry.stored.record.mode is mode
            and (visitor := visitors.get(entry.stored.record.id))
        }
        self._from_the_lab = [
            entry.stored
            for entry in roster.runs
            if entry.mode is mode and entry.stored.record.id not in visitors
            if entry.stored.finished and not entry.stored.ended_by
        ]
        # Left by a kill between a consent and its commit.
        runs = {entry.stored.record.id for entry in roster.runs}
        self._runless = {_who(*each[1:]): run for run, each in visitors.items() if run not in runs}
        self._subjects = {entry.stored.record.subject for entry in roster.runs}
        self._read_links()
        self._begun, self._rules = roster.runs, ExclusionRules()
        self._read_rules()
        # So that no subject waits while the earlier runs are judged.
        self._places_taken()

    def link_named_by(self, key: str) -> str | None:
        return self._links[1].get(_digest(key))

    def find(self, key: str, message: Message) -> tuple[Exchange, Guest | None] | None:
        """None if there are too many newcomers just now."""
        if (link := self.link_named_by(key)) == self._general:
            platform_id, browser = self._platform_id(message.query), _digest(message.secret)
        else:
            platform_id, browser = link or "", _digest(key)
        guest = self._guests.get(_who(platform_id, browser))
        if guest and not guest.visitor.browser and not self._is_withdrawn(guest):
            self._bind(guest, browser)
        if guest and guest.visitor.browser == browser:
            return self._exchange_of(guest), guest
        if (platform_id, browser) not in self._waiting:
            if not self._new_visits.take():
                return None
            self._waiting[platform_id, browser] = Exchange(self._visit(platform_id, browser))
            if len(self._waiting) > limits.WAITING_VISITS:
                self._waiting.popitem(last=False)
        self._waiting.move_to_end((platform_id, browser))
        return self._waiting[platform_id, browser], None

    def _platform_id(self, query: str) -> str:
        """Empty if it is missing, or is a placeholder that the platform has not filled in."""
        wanted = self._settings.id_parameter.strip().casefold()
        values = [value.strip() for name, value in parse_qsl(query) if name.casefold() == wanted]
        value = values[0] if wanted and values else ""
        usable = value.isprintable() and len(value) <= limits.ID_CHARACTERS
        return value if usable and not set(value) & set("{}%") else ""

    def _visit(self, platform_id: str, browser: str) -> BrowserVisit:
        return BrowserVisit(
            self.admission.version.protocol,
            self.admission.study,
            platform_id,
            lambda: self._obstacle(platform_id, browser),
            lambda visit: self._start(visit, platform_id, browser),
        )

    def _obstacle(self, platform_id: str, browser: str) -> str:
        if self._settings.id_parameter and not platform_id:
            return "no_id"
        if _who(platform_id, browser) in self._guests:
            return "id_taken"
        if self._closed or 0 < self._settings.subjects <= len(self._places_taken()):
            return "closed"
        return "busy" if self._new_runs.left() < 1 or time.monotonic() < self._busy_until else ""

    def _places_taken(self) -> list[list[Block]]:
        """By those who have finished or are still at it, unless they have been left out."""
        runs = [self._saved(guest) for guest in self._guests.values() if not guest.dropped_out]
        verdicts, entries = self.admission.verdicts(), []
        for run in runs + self._from_the_lab:
            if verdicts.get(id := run.record.id, Verdict.INCLUDE) is Verdict.INCLUDE:
                entries.append(RosterEntry(run, self.admission.mode, id, decided=id in verdicts))
        # Whoever is still at it may yet meet the rules.
        apply_rules((entry for entry in entries if entry.stored.finished), self._rules)
        return [entry.stored.record.blocks for entry in entries if not entry.exclusion]

    def _saved(self, guest: Guest) -> StoredRun:
        """As a finished run only once all of it is in the log."""
        whole = guest.over and guest.run and not guest.run.unsaved
        return self._stored(guest.exchange) if guest.exchange and whole else guest.stored

    def _read_rules(self) -> None:
        # A plan that cannot be read just now is no reason to stop a subject.
        with suppress(EsbiError, OSError):
            self._rules = rules_in_force(self.admission.study, self._begun)

    def _start(self, visit: BrowserVisit, platform_id: str, browser: str) -> None:
        self._new_runs.take()
        while (subject := f"W{secrets.randbelow(900_000) + 100_000}") in self._subjects:
            pass
        self._subjects.add(subject)
        self._read_rules()
        try:
            turn = self._cells.least_filled(self._places_taken())
            run = self.admission.start(subject, visit.time.clock(), turn)
            if runless := self._runless.pop(_who(platform_id, browser), None):
                self.files.forget(runless)
            # Before the run is saved: a run that nobody could return to would hold a place.
            self.files.keep(visitor := Visitor(run.state.record.id, platform_id, browser))
        except (EsbiError, OSError) as error:
            report.error("A subject could not be let in. %s", explain(error))
            self._busy_until = time.monotonic() + _BUSY_SECONDS
            return
        visit.admit(run)
        stored = self._stored(exchange := self._waiting.pop((platform_id, browser)))
        self._begun.append(RosterEntry(stored, self.admission.mode, stored.record.id))
        self._guests[_who(platform_id, browser)] = Guest(visitor, stored, exchange)

    def _stored(self, exchange: Exchange) -> StoredRun:
        assert exchange.visit.run
        state = exchange.visit.run.state
        log = self.admission.log.path
        return StoredRun(
            state.record, log, state.length, state.stage, 0, state.ended_by, exchange.done
        )

    def _exchange_of(self, guest: Guest) -> Exchange:
        if guest.exchange is None:
            visit = self._visit(guest.visitor.platform_id, guest.visitor.browser)
            visit.admit(self.admission.resume(guest.stored, visit.time.clock()))
            guest.exchange = Exchange(visit, guest.stored.last_action)
        return guest.exchange

    def _bind(self, guest: Guest, browser: str) -> None:
        self.files.keep(visitor := guest.visitor._replace(browser=browser))
        guest.visitor = visitor

    def _is_withdrawn(self, guest: Guest) -> bool:
        return guest.visitor.run in self.admission.withdrawn()

    def _run_now(self, guest: Guest) -> Run:
        """For the server to act on, at its own time."""
        visit = self._exchange_of(guest).visit
        visit.time.receive(None)
        visit.time.move_to(-1e300)
        assert visit.run
        return visit.run

    def keep_house(self) -> None:
        """Once a second: carry out orders, end abandoned runs, and say who is where."""
        self._closed = self.files.closed
        self._read_links()
        withdrawn, now = self.admission.withdrawn(), time.monotonic()
        by_run = {guest.visitor.run: guest for guest in self._guests.values()}
        for path, run_id, order, seconds in self.files.orders():
            if (guest := by_run.get(run_id)) and run_id not in withdrawn:
                if order == "release":
                    # A personal link opens its run in any browser as it is.
                    if guest.visitor.browser not in self._links[1]:
                        self._bind(guest, "")
                elif not self._carry_out(guest, seconds if order == "extra_time" else None):
                    continue
                path.unlink()
        for who, guest in list(self._guests.items()):
            idle = now - guest.last_action
            if guest.visitor.run in withdrawn:
                if guest.run and idle < _KEPT_AFTER_THE_END_SECONDS:
                    guest.run.halt = Withdrawn()
                else:
                    del self._guests[who]
            elif guest.run and guest.run.halt:
                guest.last_action = now
            elif not guest.over and idle > 60 * self._settings.abandon_minutes:
                self._carry_out(guest, None, by="absence")
            elif guest.over and guest.exchange and idle > _KEPT_AFTER_THE_END_SECONDS:
                guest.stored, guest.exchange = self._stored(guest.exchange), None
        self._post_whereabouts(withdrawn)

    def _carry_out(
        self, guest: Guest, extra_seconds: float | None, by: str = "experimenter"
    ) -> bool:
        """End the run, or give it time. False if that has to wait until the log can be written."""
        run = self._run_now(guest)
        if run.halt:
            return False
        if extra_seconds is None:
            run.end(by)
        else:
            run.give_time(extra_seconds)
        run.save()
        return True

    def _read_links(self) -> None:
        if (stamp := self.files.links_file.stat().st_mtime_ns) != self._links[0]:
            links = self.files.links()
            names = [PILOT] if self._general == PILOT else [name for name in links if name != PILOT]
            # Looked up by digest, so that the time that it takes tells nothing of a key.
            self._links = stamp, {_digest(links[name]): name for name in names if name in links}

    def _post_whereabouts(self, withdrawn: set[str]) -> None:
        since_1970 = time.time() - time.monotonic()
        posted = {
            guest.stored.record.subject: Whereabouts(
                _place(guest.run), round(guest.last_action + since_1970, -1)
            )
            for guest in self._guests.values()
            if not guest.over and guest.visitor.run not in withdrawn
        }
        if posted != self._posted:
            self.files.post_whereabouts(posted)
            self._posted = posted


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _who(platform_id: str, browser: str) -> str:
    return f"id {platform_id.casefold()}" if platform_id else browser


def _place(run: Run | None) -> str:
    if run is None:
        return "not back since the server started"
    if run.halt:
        return "halted"
    state = run.state
    if state.stage not in (Stage.QUESTION, Stage.RATING):
        return {
            Stage.TRAINING: "practice",
            Stage.BEFORE: "questionnaire",
            Stage.AFTER_BLOCK: "questionnaire after a part",
            Stage.AFTER: "last questionnaire",
        }.get(state.stage, state.stage.value)
    part = f"part {state.block_number + 1}, " * (len(state.record.blocks) > 1)
    return f"{part}question {state.position + 1} of {len(state.block.questions)}"

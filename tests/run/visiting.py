"""A scripted subject who has only the view, as a front end has."""

from esbi.core.events import Mode
from esbi.run.actions import TARGETS, SubjectAction
from esbi.run.clock import ManualClock
from esbi.run.roster import read_roster
from esbi.run.station_visit import StationVisit


def aimed(view, do, **details):
    """The action, on whatever the view shows now."""
    part = view.get(TARGETS.get(do))
    return SubjectAction(do, part["id"] if isinstance(part, dict) else part or "", **details)


class Visitor:
    def __init__(self, study, subject="S1"):
        self.study, self.clock = study, ManualClock()
        self.visit = StationVisit(study, Mode.REAL, subject, now=lambda: self.clock.seconds)
        admission = self.visit._loading.result()
        start = admission.start
        admission.start = lambda subject: start(subject, self.clock)
        self.wait(0)

    @property
    def view(self):
        return self.visit.view()

    @property
    def title(self):
        return (self.view["card"] or {"title": None})["title"]

    def wait(self, seconds):
        self.clock.advance(seconds)
        self.visit.tick()
        self.send(None)

    def send(self, action):
        if action:
            self.visit.act(action)
        if self.visit.run:
            self.visit.run.save()
        self.visit.view()

    def do(self, do, after=1, **details):
        self.wait(after)
        self.send(aimed(self.view, do, **details))

    def press(self, *names, after=1, **values):
        for name in names:
            self.do("press", after, text=name, values=values)
        return self

    def at_first_question(self):
        return self.press("agree", "proceed", "give_up", "really_give_up", "proceed")

    def logged(self, kind):
        events = read_roster(self.study).runs[-1].stored.events()
        return [event.data for event in events if event.kind is kind and event.stage != "training"]

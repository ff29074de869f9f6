"""Scripted subjects, who drive the real run object."""

import json
import re
from contextlib import closing, contextmanager

import lxml.html
from typer.testing import CliRunner

from esbi.analysis.figures import study_figures
from esbi.analysis.report import render
from esbi.analysis.selection import Filters, select
from esbi.analysis.tables import Reader
from esbi.cli.main import app
from esbi.core.events import Mode, Stage
from esbi.log.writer import LogWriter
from esbi.run.admission import Admission
from esbi.run.clock import ManualClock
from esbi.run.run import Run
from esbi.search.query import Query


class Subject:
    def __init__(self, run, clock):
        self.run, self.wait, self.id = run, clock.advance, run.state.record.id

    def search(self, text, shown=(0, 99), **options):
        self.run.search(Query(text, **options))
        self.run.show_rows(*shown)

    def click(self, text, head=False):
        listing, rows = self.run.state.listing, self.run.state.results.rows
        texts = [(listing.text(row), listing.is_head(row)) for row in rows]
        self.run.click(texts.index((text, head)))

    def begin(self):
        """Leave the training question, and start the clock."""
        self.run.give_up()
        self.run.proceed()

    def answer(self, text, rating=3):
        """No text gives the question up."""
        self.run.write(text)
        self.run.submit() if text else self.run.give_up()
        self.run.rate(rating)
        if self.run.state.stage is Stage.READY:
            self.run.proceed()


@contextmanager
def subject(study, name="S1", mode=Mode.REAL, training=False, log="lab"):
    """At the first question, or at the training question; stored when the block ends."""
    with closing(Admission(study, mode)) as admission:
        clock, events = ManualClock(), []
        record = admission.new_record(name, "station", clock.read().utc)
        run = Run(record, admission.version, admission.finder, clock, events.extend)
        run.fill_in({"age": "3"})
        run.proceed()
        person = Subject(run, clock)
        if not training:
            person.begin()
        yield person
        with LogWriter(study.logs_folder / f"{log}.sqlite") as writer:
            writer.add_run(record, admission.version, admission.finder.build, events)


def answering(study, name, *texts, **options):
    """A subject who only answers. Returns the run's id."""
    with subject(study, name, **options) as person:
        for text in texts:
            person.wait(5)
            person.answer(text)
    return person.id


def command(*arguments):
    """In this process, which saves importing pandas again. Returns standard error."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stderr


def tables(study, **filters):
    return Reader(select(study, Filters(**filters))).frames()


def report(study, **filters):
    """The figures and the page's text, checked for what every report must be."""
    figures = json.loads(json.dumps(study_figures(study, Filters(**filters)), allow_nan=False))
    page = lxml.html.fromstring(render(figures))
    assert not page.xpath("//script | //*[@src] | //link | //a[not(starts-with(@href, '#'))]")
    assert all(caption.text.endswith(".") for caption in page.xpath("//figcaption/p"))
    text = " ".join(" ".join(page.body.itertext()).split())
    assert not re.search(r"\b(nan|none|inf|null)\b|<NA>", text, re.I)
    return figures, text


def rows(table, *columns):
    values = table[list(columns)].astype(object)
    return list(values.where(values.notna(), None).itertuples(index=False, name=None))

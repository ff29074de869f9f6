"""Filling the templates in resources/report, which escape all text."""

from datetime import UTC, datetime

from esbi.analysis.report.words import number
from esbi.core.files import resource
from esbi.core.words import counted


def render_page(template: str, /, **values: object) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(resource("report")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=number, counted=counted)
    today = datetime.now(UTC).date().isoformat()
    return environment.get_template(template).render(today=today, **values)

import pytest

from esbi.terms.sources.auto.entries import make_entries
from esbi.terms.sources.auto.model import shipped_model
from esbi.terms.sources.auto.ranking import Ranking, describe

FILLER = "We went on for a while, and then we stopped, because it was late and we were tired."
PAGES = [
    "# Tides\nThe rise and fall of the sea is called the tide. A tide is a very long wave. "
    "The height of the tide varies. The height of the tide was measured by Thomas Young.",
    "The lowest range is known as a neap tide. A neap tide comes twice a month. "
    "Each neap tide follows a quarter moon.",
    "After a neap tide the range grows again. The neap tide is then over. Young said so too.",
    FILLER,
    "# Depths\nCharts give depths below mean sea level (MSL). The MSL is an average. "
    "The MSL moves slowly. A fathometer, also called an echo sounder, is a device that "
    "finds the depth. A fathometer sends out a sound. Call `read_depth` to use the fathometer.",
    FILLER,
    "# Plankton\nThe drifting life of the sea is called plankton. Plankton is the food of whales. "
    "Plankton blooms in spring. Dr. Hensen counted the plankton. Mr. Bell rang a bell for him.",
    FILLER,
    f"{FILLER} Someone had spoken of plankton at dinner.",
]


@pytest.fixture(scope="session")
def sea_text():
    """A small book, a page for each item of PAGES."""
    marked = (
        f"# {{{number}}}{page[2:]}" if page.startswith("#") else f"{{{number}}}{page}"
        for number, page in enumerate(PAGES, 1)
    )
    return "\n".join(f"{page}\n{FILLER}" for page in marked)


@pytest.fixture(scope="session")
def sea(tag, sea_text):
    return tag(sea_text)


@pytest.fixture(scope="session")
def index_of():
    def index_of(tagged, length=15, selective=False):
        return make_entries(Ranking(describe(tagged), shipped_model()), length, selective=selective)

    return index_of

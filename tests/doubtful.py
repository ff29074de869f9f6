from esbi.workflows.build import build_study
from esbi.workflows.new import new_study

BOOK = """The law of advantage is simple, and it holds in every town that we know of.

The harbour was busy in those years. Much was said of the tariff, and more of the weather.

A lantern hung in the orchard all winter. The ferry ran late, and the granary stood empty.

Every violin was sold at the market. The quarry was closed when the treaty had been signed."""
INDEX = """heading,subheading
"Advantage, law of",
Harbour,tariff weather
Lantern,orchard winter
Ferry,granary
Violin,market
Quarry,treaty
"""


def doubtful_study(folder):
    """A built study whose index has entries that do not say how their parts relate."""
    files = {"book.txt": BOOK, "index.csv": INDEX, "questions.csv": "question\nWhat ran late?"}
    for name, text in files.items():
        (folder.parent / name).write_text(text)
    study = new_study(folder, *(folder.parent / name for name in files))
    build_study(study)
    return study

import pytest

from esbi.vocabulary import Concept, Vocabulary


@pytest.fixture(scope="session")
def vocabulary():
    return Vocabulary(
        [
            Concept("A", "Animals"),
            Concept("A1", "Birds", parents=("A",)),
            Concept("A1.1", "Owls", parents=("A1",)),
            Concept("A2", "Fishes", parents=("A",)),
            Concept("A3", "Hedgehogs", ("urchins",), parents=("A",)),
            Concept("P", "Plants"),
            Concept("P1", "Trees", parents=("P",)),
            Concept("P2", "Seaweeds", parents=("P",)),
        ]
    )


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write

import pytest
from threadpoolctl import threadpool_limits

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


@pytest.fixture(scope="package", autouse=True)
def _one_thread():
    """On a busy machine, threads make small models a hundred times slower."""
    import sklearn.ensemble  # noqa: F401  (only loaded libraries are limited)

    with threadpool_limits(1):
        yield

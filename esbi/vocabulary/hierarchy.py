"""A vocabulary: concepts in a hierarchy without cycles."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from esbi.core.errors import DataError
from esbi.vocabulary.concept import Concept
from esbi.vocabulary.finder import Finder, Mention

_CYCLE_IDS_SHOWN = 10


class Vocabulary(Mapping[str, Concept]):
    """Concepts by id, in the order given. `file` is named in error messages."""

    def __init__(self, concepts: Iterable[Concept], file: Path | None = None) -> None:
        self.file = file
        self._concepts: dict[str, Concept] = {}
        for concept in concepts:
            if concept.id in self._concepts:
                raise DataError(f"Two concepts have the id “{concept.id}”.", "Change one.", file)
            self._concepts[concept.id] = concept
        if not self._concepts:
            raise DataError("The vocabulary has no concepts.", "Check that it is complete.", file)
        self._check_hierarchy()

    def _check_hierarchy(self) -> None:
        parents = {id: concept.parents for id, concept in self._concepts.items()}
        for id, above in parents.items():
            for parent in above:
                if parent not in parents:
                    problem = f"“{id}” has the parent “{parent}”, which is not in the vocabulary."
                    raise DataError(problem, "Add that concept, or correct the parent.", self.file)
        for trail, parent in cycle_links(parents):
            cycle = trail[trail.index(parent) :]
            if len(cycle) > _CYCLE_IDS_SHOWN:
                cycle = [*cycle[: _CYCLE_IDS_SHOWN - 1], "…", cycle[-1]]
            problem = f"The hierarchy has a cycle: {' is under '.join([*cycle, parent])}."
            raise DataError(problem, "Remove one of these parents.", self.file)

    def __getitem__(self, id: str) -> Concept:
        return self._concepts[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._concepts)

    def __len__(self) -> int:
        return len(self._concepts)

    def ancestors(self, id: str) -> list[str]:
        """Everything above the concept, nearest first."""
        return _reachable(id, lambda id: self._concepts[id].parents)

    def children(self, id: str) -> list[str]:
        return list(self._children.get(id, ()))

    def descendants(self, id: str) -> list[str]:
        """Everything below the concept, nearest first."""
        return _reachable(id, lambda id: self._children.get(id, ()))

    def depth(self, id: str) -> int:
        """The fewest steps up to a concept without parents, which itself has depth 0."""
        return self._depths[id]

    def find(self, text: str) -> list[Mention]:
        """The labels and synonyms in a text, left to right, each as long as it can be."""
        return self._finder.find(text)

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {}
        for concept in self._concepts.values():
            for parent in concept.parents:
                children.setdefault(parent, []).append(concept.id)
        return children

    @cached_property
    def _depths(self) -> dict[str, int]:
        queue = [id for id, concept in self._concepts.items() if not concept.parents]
        depths = dict.fromkeys(queue, 0)
        for id in queue:
            for child in self._children.get(id, ()):
                if child not in depths:
                    depths[child] = depths[id] + 1
                    queue.append(child)
        return depths

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._concepts.values())


def _reachable(start: str, neighbours: Callable[[str], Iterable[str]]) -> list[str]:
    queue, seen = [start], {start}
    for id in queue:
        for neighbour in neighbours(id):
            if neighbour not in seen:
                seen.add(neighbour)
                queue.append(neighbour)
    return queue[1:]


def cycle_links(parents: Mapping[str, Iterable[str]]) -> Iterator[tuple[list[str], str]]:
    """Links without which there is no cycle, each as (trail, parent).

    The trail leads up from child to parent, and `parent`, a parent of its last concept, is on it.
    It is valid until the next link is asked for.
    """
    on_trail: dict[str, bool] = {}
    for start in parents:
        if start in on_trail:
            continue
        trail, waiting = [start], [iter(parents[start])]
        on_trail[start] = True
        while trail:
            parent = next(waiting[-1], None)
            if parent is None:
                on_trail[trail.pop()] = False
                waiting.pop()
            elif parent not in on_trail:
                on_trail[parent] = True
                trail.append(parent)
                waiting.append(iter(parents.get(parent, ())))
            elif on_trail[parent]:
                yield trail, parent

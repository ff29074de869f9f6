"""The runs of versions that are analysed together, as one set of tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from esbi.analysis.model_inputs import BlockTaken
from esbi.analysis.stats.choices import Click, choices_frame
from esbi.analysis.version_lookup import VersionLookup
from esbi.analysis.versions import Family
from esbi.core.build import Term
from esbi.core.protocol import Condition


@dataclass
class VersionData:
    """What the subjects of one version did."""

    lookup: VersionLookup
    tables: dict[str, pd.DataFrame]
    clicks: list[Click]
    blocks: list[BlockTaken]


class Pooled:
    """Questions have their ids in analyses, and terms are numbered by their place in `terms`."""

    def __init__(self, family: Family, versions: Sequence[VersionData]) -> None:
        self.family, self.versions = family, versions
        self.latest = latest = versions[-1].lookup
        self.sources, self.protocol = latest.build.sources, latest.version.protocol
        self.blocks = [block for version in versions for block in version.blocks]
        self._terms: dict[tuple[str, int], int] = {}
        self.terms: list[Term] = []
        """All that any version offered, each as the latest that had it."""
        parts = [self._in_common(version) for version in versions]
        self.tables = {
            name: pd.concat([part[name] for part in parts], ignore_index=True) for name in parts[0]
        }
        if "terms" in self.tables:
            terms = self.tables["terms"].drop_duplicates("term", keep="last")
            self.tables["terms"] = terms.sort_values("term", ignore_index=True)

    def _in_common(self, version: VersionData) -> dict[str, pd.DataFrame]:
        numbers, met = [], Counter[str]()
        for term in version.lookup.build.terms:
            met[term.text] += 1
            numbers.append(
                at := self._terms.setdefault((term.text, met[term.text]), len(self.terms))
            )
            self.terms[at : at + 1] = [term]
        names = self.family.names[version.lookup.id] | {"": ""}
        tables = dict(version.tables)
        for name, table in tables.items():
            if "question" in table:
                table = table.assign(
                    asked_as=table["question"], question=table["question"].map(names).astype("str")
                )
            if "term" in table:
                table = table.assign(
                    term=table["term"].map(dict(enumerate(numbers))).astype("Int64")
                )
            tables[name] = table
        return tables

    @property
    def conditions(self) -> list[Condition]:
        """Those that someone met. A study that has no conditions has one with no name."""
        met = set(self.tables["answers"]["condition"])
        whole = Condition.model_construct(name="", sources=self.sources)
        return [each for each in self.protocol.conditions if each.name in met] or [whole]

    def offered(self, condition: Condition) -> list[str]:
        """The sources in its list of terms, if it has one."""
        listed = condition.sources if condition.interface == "terms" else []
        return [source for source in self.sources if source in listed]

    def widest(self, source: str) -> Condition | None:
        """Of the conditions that show the source, the first that shows the most others."""
        showing = (each for each in self.conditions if source in self.offered(each))
        return max(showing, key=lambda each: len(each.sources), default=None)

    def under(self, condition: Condition, name: str) -> pd.DataFrame:
        return self.tables[name][self.tables[name]["condition"] == condition.name]

    def choices(self, browse: bool = False) -> pd.DataFrame:
        """The choice model's frame, of searches or of Browse.

        Where a condition shows one source, no click says anything about a preference.
        """
        alone = {each.name for each in self.protocol.conditions if len(self.offered(each)) < 2}
        clicks = (
            click._replace(question=self.family.names[version.lookup.id].get(click.question, ""))
            for version in self.versions
            for click in version.clicks
            if bool(click.query) != browse and click.condition not in alone
        )
        return choices_frame(clicks, self.sources)

"""What a build read and made, and everything that it could not use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from esbi.core.book import AuditFinding
from esbi.core.term_columns import TermColumns
from esbi.core.words import counted

Kind = Literal["unplaced", "locator", "correction", "doubtful"]

_TITLES: dict[Kind, str] = {
    "unplaced": "Terms with no context, kept from subjects until they are placed",
    "locator": "Locators and cross-references that could not be placed",
    "correction": "Corrections that no longer apply",
    "doubtful": "Index entries whose wording is a guess, to review",
}
_SHOWN = 8


@dataclass(frozen=True)
class Finding:
    kind: Kind
    source: str
    entry: str
    """The index entry as printed, or the line of a term list."""
    term: str
    detail: str = ""
    confidence: float | None = None
    """For a doubtful entry, the chance that `term` is right."""
    others: list[str] = field(default_factory=list)
    """Its next best wordings."""
    place: int | None = None
    """Its first context."""

    def __str__(self) -> str:
        subject = f"{self.entry} → {self.term}" if self.kind == "doubtful" else self.entry
        source = f"{self.source}: " if self.kind == "unplaced" else ""
        detail = self.detail if self.confidence is None else f"{self.confidence:.0%} sure"
        return f"{source}{subject or self.term}{f' ({detail})' if detail else ''}"


@dataclass
class Account:
    title: str
    pages: int
    printed_pages: bool
    words: int
    entries: int
    terms: int = 0
    heads: int = 0
    sources: dict[str, int] = field(default_factory=dict)
    """How many terms each gave."""
    excluded: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    printed_entries: dict[str, list[str]] = field(default_factory=dict)
    """For each human term, the index entries that it came from."""
    audit: list[AuditFinding] | None = None
    """None in a build that was made before books were audited."""

    def of_kind(self, kind: Kind) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind == kind]

    def entries_by_term(self, columns: TermColumns) -> dict[int, list[str]]:
        """The printed entries behind each human term, which an older account may know by a form."""
        printed = self.printed_entries
        return {
            term: next(
                (printed[n] for n in (columns.texts[term], *columns.forms[term]) if n in printed),
                [],
            )
            for term in columns.terms[columns.among(["HUM"])].tolist()
        }

    def to_dict(self) -> dict[str, Any]:
        # asdict would copy every string of a large account.
        return {**vars(self), "findings": [dict(vars(finding)) for finding in self.findings]}

    @classmethod
    def from_dict(cls, content: Mapping[str, Any]) -> "Account":
        findings = [Finding(**item) for item in content["findings"]]
        audit = content.get("audit") and list(map(AuditFinding._make, content["audit"]))
        return cls(**{**content, "findings": findings, "audit": audit})

    def summary(self, full: bool = False) -> str:
        """A few lines; `full` lists every finding, and not just the first few of a kind."""
        pages = counted(self.pages, "page") if self.printed_pages else "no printed pages"
        sources = ", ".join(f"{name} {count:,}" for name, count in self.sources.items())
        excluded = f"; {len(self.excluded):,} excluded" if self.excluded else ""
        lines = [
            f"{self.title or 'The book'}: {pages}, {self.words:,} words, "
            f"{counted(self.entries, 'index entry', 'index entries')}.",
            f"{counted(self.terms, 'term')} under {counted(self.heads, 'head')}: "
            f"{sources}{excluded}.",
        ]
        if self.audit:
            lines += ["", "The book may have been misread:", *(f"  {item}" for item in self.audit)]
        groups = {title: list(map(str, self.of_kind(kind))) for kind, title in _TITLES.items()}
        cut = False
        for title, items in {"Remarks": self.remarks, **groups}.items():
            shown = items if full or len(items) <= _SHOWN + 2 else items[:_SHOWN]
            if items:
                lines += ["", f"{title} ({len(items):,}):", *(f"  {item}" for item in shown)]
            if len(shown) < len(items):
                cut = True
                lines.append(f"  … and {len(items) - len(shown):,} more")
        if cut:
            lines += ["", "“esbi build --full” lists them all, as does the studio."]
        if self.of_kind("doubtful"):
            lines += ["", "Review the wording on the studio's Terms page, or with “esbi review”."]
        return "\n".join(lines)

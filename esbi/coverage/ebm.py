"""The EBM summarisation corpus (Mollá and Santiago-Martínez 2011) and its PubMed abstracts."""

from functools import cache
from pathlib import Path, PureWindowsPath

from lxml import etree

from esbi.core.errors import DataError
from esbi.core.files import read_bytes
from esbi.coverage.corpus import Corpus, Record, SourceDocument
from esbi.coverage.terms import terms

JUSTIFICATIONS = "justifications"
_PLACEHOLDER = "other"


def read_ebm(path: Path, corpus: Corpus, abstracts: Path | None = None) -> None:
    """Add each bottom-line answer that has a justification. Its id is "record/answer"."""
    if abstracts and not abstracts.is_dir():
        raise DataError("There is no such folder.", "Check --abstracts.", abstracts)
    folder = abstracts or path.parent / "Abstracts"
    # A citation only picks among the folder's files, so it cannot lead outside.
    files = {file.name: file for file in folder.glob("*.xml")}
    abstract = cache(lambda name: _abstract(files[name]) if name in files else "")

    answers = _parse(path).findall(".//record/answer/snip")
    if not answers:
        remedy = "Give ClinicalInquiries.xml, or a JSON Lines file."
        raise DataError("This XML has no record/answer/snip, as the EBM corpus has.", remedy, path)
    cited: set[str] = set()
    for answer in answers:
        reference = _text(answer, "sniptext", path)
        justifications = {long: _text(long, "longtext", path) for long in answer.iter("long")}
        if not justifications:
            corpus.omissions["answers without a justification"] += 1
        elif reference == _PLACEHOLDER:
            corpus.omissions[f"answers that are only the placeholder “{_PLACEHOLDER}”"] += 1
        elif reference and not terms(reference):
            corpus.omissions["answers that have only stop words"] += 1
        else:
            summaries = _by_citation(justifications)
            cited.update(summaries)
            id = f"{next(answer.iterancestors('record')).get('id')}/{answer.get('id')}"
            record = Record(id, reference, path, answer.sourceline)
            record.summaries[JUSTIFICATIONS] = "\n\n".join(justifications.values())
            record.sources = [
                SourceDocument(abstract(name), summary)
                for name, summary in summaries.items()
                if abstract(name)
            ]
            corpus.records.append(record)
    if missing := sum(not abstract(name) for name in cited):
        corpus.omissions[f"cited abstracts that are not in {folder} (see --abstracts)"] += missing


def _by_citation(justifications: dict[etree._Element, str]) -> dict[str, str]:
    """For the file name of each cited abstract, what the justifications say of it."""
    summaries: dict[str, list[str]] = {}
    for element, text in justifications.items():
        names = (PureWindowsPath(ref.get("abstract", "")).name for ref in element.iter("ref"))
        for name in dict.fromkeys(names):
            if name.endswith(".xml"):
                summaries.setdefault(name, []).append(text)
    return {name: "\n\n".join(texts) for name, texts in summaries.items()}


def _abstract(path: Path) -> str:
    root = _parse(path)
    return "\n\n".join(map(_content, root.iterfind(".//Abstract/AbstractText")))


def _parse(path: Path) -> etree._Element:
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    try:
        return etree.fromstring(read_bytes(path).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        problem = f"The XML is malformed ({error.msg})."
        raise DataError(problem, "Mend it, or get a whole copy.", path, error.lineno) from None


def _text(parent: etree._Element, tag: str, path: Path) -> str:
    element = parent.find(tag)
    if element is None:
        raise DataError(f"This <{parent.tag}> has no <{tag}>.", "Add it.", path, parent.sourceline)
    return _content(element)


def _content(element: etree._Element) -> str:
    return " ".join("".join(element.itertext()).split())

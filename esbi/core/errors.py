"""Failures that a user can mend. Anything else that is raised is a bug."""

from os import PathLike


class EsbiError(Exception):
    """One message that names the file, the place and the remedy."""

    def __init__(
        self,
        problem: str,
        remedy: str = "",
        file: str | PathLike[str] | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(problem, remedy, file, line)
        self.problem, self.remedy, self.file, self.line = problem, remedy, file, line

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.file and self.line else self.file
        return f"{f'{place}: ' if place else ''}{self.problem} {self.remedy}".rstrip()


class DataError(EsbiError):
    """A table, corpus, vocabulary or model that cannot be used as it is."""


class BookError(EsbiError):
    """A book or an index that cannot be read."""


class StudyError(EsbiError):
    """A study's settings, questions or build are wrong or missing."""


class LogError(EsbiError):
    """A log is full, locked, damaged or too new."""


class Withdrawn(LogError):
    """The subject was withdrawn during their run, so nothing more may be stored."""

    def __init__(self, *_: object) -> None:
        super().__init__("The subject has been withdrawn.")


class SetupError(EsbiError):
    """The machine lacks something: a display, a system library or a language model."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that reports to it."""


def explain(error: EsbiError | OSError) -> str:
    """The message for a failure that is not a bug."""
    if isinstance(error, EsbiError):
        return str(error)
    remedy = "Check the path, its permissions and the free space on the disk."
    return str(EsbiError(f"{error.strerror or error}.", remedy, error.filename))

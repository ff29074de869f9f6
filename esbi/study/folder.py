"""A study is a folder."""

from dataclasses import dataclass
from pathlib import Path

from esbi.core.book import Book
from esbi.core.errors import StudyError
from esbi.core.protocol import Question
from esbi.study.questions import read_questions
from esbi.study.settings import Settings
from esbi.study.toml_file import Key, read_settings, refusal, write_settings

SETTINGS_FILE = "study.toml"
PICTURES_FOLDER = "build/pictures"


@dataclass(frozen=True)
class Study:
    folder: Path
    settings: Settings

    @classmethod
    def open(cls, folder: Path | str) -> "Study":
        folder = Path(folder)
        if folder.name == SETTINGS_FILE:
            folder = folder.parent
        if not (folder / SETTINGS_FILE).is_file():
            remedy = "Check the path, or make one with `esbi new`."
            raise StudyError(f"This is not a study: it has no {SETTINGS_FILE}.", remedy, folder)
        study = cls(folder, read_settings(folder / SETTINGS_FILE))
        study._check_conditions()
        return study

    def saved_with(self, settings: Settings) -> "Study":
        """Write new settings, keeping the file's comments."""
        study = Study(self.folder, settings)
        study._check_conditions()
        write_settings(self.settings_file, settings)
        return study

    def path(self, relative: str) -> Path:
        return self.folder / relative.replace("\\", "/")

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.folder.resolve())

    @property
    def title(self) -> str:
        return self.settings.title or self.folder.resolve().name

    @property
    def settings_file(self) -> Path:
        return self.folder / SETTINGS_FILE

    @property
    def questions_file(self) -> Path:
        return self.path(self.settings.questions.file)

    @property
    def build_folder(self) -> Path:
        return self.folder / "build"

    @property
    def cache_folder(self) -> Path:
        return self.build_folder / "cache"

    @property
    def pictures_folder(self) -> Path:
        """The files of every build's `Layout`, so that earlier runs still have theirs."""
        return self.folder / PICTURES_FOLDER

    def has_pictures(self, book: Book) -> bool:
        return all((self.pictures_folder / name).is_file() for name in book.layout.files)

    @property
    def logs_folder(self) -> Path:
        return self.folder / "logs"

    @property
    def records_folder(self) -> Path:
        return self.folder / "records"

    @property
    def pack_file(self) -> Path:
        """Present in a station's copy, which has a build but no book and no answers.

        It holds the id of the answer key that stayed at home.
        """
        return self.folder / "packed.txt"

    def all_questions(self) -> list[Question]:
        self._require(["questions", "file"], self.settings.questions.file)
        return read_questions(self.questions_file)

    def questions(self) -> list[Question]:
        """Those of the set that subjects get."""
        questions, name = self.all_questions(), self.settings.questions.set.casefold()
        chosen = [question for question in questions if name in ("", question.set.casefold())]
        if name and not chosen:
            problem = f"names a set that no question in {self.questions_file.name} has."
            raise self.mistake(["questions", "set"], problem, "Correct it, or leave it empty.")
        return chosen

    def require_build_inputs(self) -> None:
        """Name the line of any setting whose file a build would miss."""
        if self.pack_file.exists():
            remedy = "Use the study that it was packed from."
            raise StudyError("This is a station's copy, which has no book.", remedy, self.folder)
        book, terms = self.settings.book, self.settings.terms
        self._require(["book", "file"], book.file)
        self._require(["book", "index"], book.index)
        for name, file in terms.lists.items():
            self._require(["terms", "lists", name], file)
        if "VOC" in terms.sources:
            self._require(["terms", "voc", "vocabulary"], terms.voc.vocabulary)
            self._require(["terms", "voc", "model"], terms.voc.model)

    def mistake(self, key: Key, problem: str, remedy: str) -> StudyError:
        """An error that names a setting and its line; `problem` continues the setting's name."""
        return refusal(self.settings_file, key, problem, remedy)

    def _require(self, key: Key, file: str) -> None:
        if file and not self.path(file).exists():
            remedy = "Put it in the study's folder, or correct the path."
            raise self.mistake(key, f"names {file!r}, which does not exist.", remedy)

    def _check_conditions(self) -> None:
        known = self.settings.terms.all_sources
        for number, condition in enumerate(self.settings.protocol.conditions):
            for source in condition.sources:
                if source not in known:
                    raise self.mistake(
                        ["protocol", "conditions", number, "sources"],
                        f"names “{source}”, which is not a source of this study.",
                        f"Choose from {', '.join(known)}.",
                    )

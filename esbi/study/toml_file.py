"""study.toml as a document: mistakes are named by line, and saving keeps the comments."""

import difflib
import re
import tomllib
from collections.abc import MutableMapping, Sequence
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from esbi.core.errors import StudyError
from esbi.core.files import read_text, resource, write_text
from esbi.study.settings import Settings

Key = Sequence[str | int]

_MAX_BYTES = 2_000_000
_MARKER = "\ue000here\ue000"


def read_settings(path: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(read_text(path, _MAX_BYTES)))
    except RecursionError:
        raise StudyError("The settings are nested too deeply.", "", path) from None
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        remedy = 'Write each setting as key = value, text in "straight quotes", paths with /.'
        number = int(line[1]) if line else None
        if number and "\xa0" in read_text(path).split("\n")[number - 1]:
            remedy = "The line has a no-break space; type a plain space in its place."
        if problem.startswith(("Cannot declare", "Cannot overwrite", "Cannot mutate")):
            problem = "The file has this [table] or setting further up already"
            remedy = "Change it there, and delete this line."
        raise StudyError(f"{problem}.", remedy, path, number) from error
    except ValidationError as error:
        # A misspelt key also shows as a missing one, which is the less useful message.
        mistake = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        key = mistake["loc"]
        if mistake["type"] == "extra_forbidden":
            raise refusal(path, key, "is not a setting.", _suggestion(key)) from error
        if mistake["type"] == "missing":
            raise refusal(path, key, "is missing.", "Add it.") from error
        raise refusal(path, key, "is not valid.", plain_reason(mistake["msg"])) from error


def plain_reason(message: str) -> str:
    """One of Pydantic's messages as a sentence."""
    message = message.removeprefix("Value error, ").replace("Input should", "It should")
    return f"{message.removesuffix(', unable to parse string as a number')}."


def refusal(path: Path, key: Key, problem: str, remedy: str) -> StudyError:
    name = ".".join(part for part in key if isinstance(part, str))
    return StudyError(f"“{name}” {problem}", remedy, path, _line_of(read_text(path), key))


def _suggestion(key: Key) -> str:
    model: Any = Settings
    for part in key[:-1]:
        model = get_args(model)[0] if isinstance(part, int) else model.model_fields[part].annotation
    names = list(model.model_fields)
    close = difflib.get_close_matches(str(key[-1]).lower(), names, 1)
    return f"Did you mean “{close[0]}”?" if close else f"The keys here are {', '.join(names)}."


def _line_of(text: str, key: Key) -> int | None:
    """Found by planting a marker at the key and seeing where it is written."""
    import tomlkit

    document = tomlkit.parse(text)
    parent: Any = document
    for depth, part in enumerate(key):
        if isinstance(part, str) and part not in parent:
            return _line_of(text, key[:depth]) if depth else None
        if depth + 1 < len(key):
            parent = parent[part]
    found = parent[key[-1]]
    if isinstance(found, tomlkit.items.AoT):
        return _line_of(text, [*key, 0])
    if isinstance(found, MutableMapping) and not isinstance(found, tomlkit.items.InlineTable):
        if not isinstance(found, tomlkit.items.Table) or found.is_super_table():
            return _line_of(text, [*key, next(iter(found))])
        found.comment(_MARKER)
    else:
        parent[key[-1]] = _MARKER
    before, marker, _ = document.as_string().partition(_MARKER)
    return before.count("\n") + 1 if marker else None


def write_settings(path: Path, settings: Settings) -> None:
    """Change only the values that differ, in the file or else in the commented template."""
    import tomlkit

    source = path if path.exists() else resource("study.toml")
    document = tomlkit.parse(read_text(source))
    _update(document, settings)
    if len((text := document.as_string()).encode()) > _MAX_BYTES:
        problem = f"The settings would be over the limit of {_MAX_BYTES // 10**6} MB."
        raise StudyError(problem, "Shorten their texts, or leave out some items.", path)
    write_text(path, text)


def _update(table: Any, model: BaseModel) -> None:
    import tomlkit

    for name, field in type(model).model_fields.items():
        value = getattr(model, name)
        if name not in table and value == field.default:
            continue
        if isinstance(value, BaseModel):
            _update(table.setdefault(name, tomlkit.table()), value)
        elif isinstance(value, dict):
            _update_mapping(table.setdefault(name, tomlkit.table()), value)
        elif isinstance(value, list) and value and isinstance(value[0], BaseModel):
            _update_tables(table, name, value)
        elif value is None:
            del table[name]
        elif name not in table or table[name] != value:
            table[name] = _item(value)


def _update_mapping(table: Any, values: dict[str, str]) -> None:
    for name in set(table) - set(values):
        del table[name]
    table.update({name: value for name, value in values.items() if table.get(name) != value})


def _update_tables(parent: Any, name: str, models: list[BaseModel]) -> None:
    import tomlkit

    if not isinstance(parent.get(name), tomlkit.items.AoT):
        parent.pop(name, None)
        parent[name] = [model.model_dump(exclude_defaults=True) for model in models]
        return
    tables = parent[name]
    while len(tables) > len(models):
        del tables[len(tables) - 1]
    while len(tables) < len(models):
        tables.append(tomlkit.table())
    for table, model in zip(tables, models, strict=True):
        _update(table, model)


def _item(value: object) -> object:
    import tomlkit

    if isinstance(value, str) and "\n" in value and "\r" not in value and value[0] != "\n":
        return tomlkit.string(value, multiline=True)
    return int(value) if isinstance(value, float) and value.is_integer() else value

"""What a front end draws, as plain values that are fit for JSON.

A view holds no source, no reference answer and no text that the subject has not opened. Each
part that can be acted on has an `id`, which changes whenever the part is replaced. Every string is
plain text, unless its key is `html`.
"""

from typing import Literal, NotRequired, TypedDict

from esbi.core.layout import Box
from esbi.core.protocol import Interface


class Button(TypedDict):
    id: str
    text: str
    name: str
    """For a screen reader."""
    role: Literal["", "primary", "quiet", "option"]
    enabled: bool
    chosen: bool


class Line(TypedDict):
    role: Literal["body", "muted", "warning", "title"]
    text: NotRequired[str]
    html: NotRequired[str]
    link: NotRequired[str]


class Field(TypedDict):
    id: str
    kind: Literal["line", "number", "text", "scale", "choice", "multiple"]
    label: str
    options: list[str]
    ends: list[str]
    """The labels of a scale's two ends, if it has any."""
    value: str
    longest: int


class Card(TypedDict):
    title: str
    lines: list[Line]
    fields: list[Field]
    options: list[Button]
    """A row to choose from. Keys that are pressed on such a card are passed on as actions."""
    notes: list[Line]
    """Under the fields and options."""
    buttons: list[Button]
    focus: str
    """The button or field that gets the keyboard. With none, the keys scroll the card."""


class Question(TypedDict):
    caption: str
    text: str
    draft: str
    submit: Button
    give_up: Button
    lesson: list[str]
    """In the practice, the step's number and what to do."""


class Countdown(TypedDict):
    name: str
    seconds: float | None
    urgent: bool


class Search(TypedDict):
    text: str
    substring: bool
    case_sensitive: bool


class Terms(TypedDict):
    """The rows themselves are asked for as they come near the screen."""

    id: str
    count: int
    search: Search | None
    summary: str
    advice: str
    spellings: list[Button]
    letters: str
    """Those to jump to; empty except in Browse."""
    top: int
    """The rank at the top, for a front end that has not drawn this list yet."""
    jump: list[int]
    """After a jump to a letter, a number that is new for each jump, and the rank to scroll to."""
    chosen: int | None


class TermRow(TypedDict):
    text: str
    head: bool
    indent: int
    note: str
    links: list[str]
    """In a printed index, the locators and cross-references that follow the text."""


class Contexts(TypedDict):
    id: str
    count: int
    title: str
    summary: str
    opened: int | None


class ContextRow(TypedDict):
    label: str
    header: str
    """For a row of a table."""
    parts: list[str]
    """The sentence; every second part is marked."""


class SheetView(TypedDict):
    name: str
    """Of its picture, which is asked for at the width that it will have."""
    shape: float
    """Its height over its width."""
    context: list[Box]
    terms: list[Box]


class Page(TypedDict):
    id: str
    label: str
    html: str
    sheets: list[SheetView]
    """If there are any, they are shown in place of `html`."""
    flip: str
    """The wording of the button that shows the other of the two, if the page has both."""
    has_back: bool
    has_previous: bool
    has_next: bool


class View(TypedDict):
    """Either a card, or a question with its terms and any contexts and page."""

    screen: str
    asleep_ms: int
    """For this long the screen takes no click, which would have been meant for the last one."""
    labels: dict[str, str]
    """The wording of the fixed controls."""
    interface: Interface
    text_size: int
    """In percent."""
    tools: list[Button]
    card: Card | None
    question: Question | None
    countdowns: list[Countdown]
    terms: Terms | None
    contexts: Contexts | None
    page: Page | None


def button(
    id: str,
    text: str,
    role: Literal["", "primary", "quiet", "option"] = "",
    *,
    enabled: bool = True,
    chosen: bool = False,
    name: str = "",
) -> Button:
    return Button(id=id, text=text, name=name or text, role=role, enabled=enabled, chosen=chosen)


def card(
    title: str,
    *lines: Line | str,
    buttons: list[Button] | None = None,
    focus: str = "",
    fields: list[Field] | None = None,
    options: list[Button] | None = None,
    notes: list[Line] | None = None,
) -> Card:
    return Card(
        title=title,
        lines=[Line(role="body", text=line) if isinstance(line, str) else line for line in lines],
        fields=fields or [],
        options=options or [],
        notes=notes or [],
        buttons=buttons or [],
        focus=focus,
    )


def warning(text: str) -> list[Line]:
    """No line if there is nothing to say."""
    return [Line(role="warning", text=text)] if text else []

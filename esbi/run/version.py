"""Fixing what subjects will meet, from a study's settings as they are now."""

from collections import Counter
from collections.abc import Sequence

from esbi.core.build import Build
from esbi.core.events import FrontEnd, Version
from esbi.core.files import resource
from esbi.core.protocol import Protocol, Question, instructions_setting
from esbi.core.words import content_stems, stem
from esbi.run.messages import Messages

_HANDY_GROUP_SIZE = 6


def default_text(name: str, protocol: Protocol, front_end: FrontEnd = FrontEnd.WINDOW) -> str:
    """ESBI's own text, in the form that is true of this study."""
    general = "" if protocol.interfaces == {"terms"} else "-general"
    own = resource("texts", f"{name}{'-browser' if front_end is FrontEnd.BROWSER else general}.md")
    return (own if own.exists() else resource("texts", f"{name}.md")).read_text("utf-8").strip()


def texts_used(protocol: Protocol) -> list[str]:
    return ["consent", *sorted(map(instructions_setting, protocol.interfaces)), "debriefing"]


def make_version(
    protocol: Protocol,
    questions: Sequence[Question],
    build: Build,
    front_end: FrontEnd = FrontEnd.WINDOW,
) -> Version:
    texts = {
        name: getattr(protocol, name).strip() or default_text(name, protocol, front_end)
        for name in texts_used(protocol)
    }
    training = protocol.training_question.strip() or Messages(protocol.messages)(
        "practice_question", word=_practice_word(build, questions)
    )
    return Version(
        build=build.id,
        protocol=protocol.model_copy(update=texts | {"training_question": training}),
        questions=[question.without_key() for question in questions],
    )


def _practice_word(build: Build, questions: Sequence[Question]) -> str:
    """A head that every source has terms for, and that gives no real question away."""
    asked = {word for question in questions for word in content_stems(question.question)}
    columns = build.columns
    sizes = Counter(columns.heads)
    heads = map(columns.heads.__getitem__, columns.terms.tolist())
    pairs = set(zip(heads, columns.sources.tolist(), strict=True))
    breadth = Counter(head for head, _ in pairs)
    handiest = sorted(
        sizes, key=lambda head: (-breadth[head], abs(sizes[head] - _HANDY_GROUP_SIZE))
    )
    return next((head for head in handiest if stem(head) not in asked), handiest[0])

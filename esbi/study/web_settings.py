"""The [web] table of study.toml: how subjects in a browser come and go."""

from urllib.parse import quote

from pydantic import Field, field_validator

from esbi.core.protocol import Model


def is_address(ending: str) -> bool:
    return ending.lower().startswith(("https://", "http://"))


class Endings(Model):
    """Each is a completion code, or an address to return to. `{id}` is the platform's id."""

    finished: str = ""
    declined: str = ""
    stopped: str = ""
    screened_out: str = ""

    @field_validator("*", mode="before")
    @classmethod
    def _is_a_code_or_an_address(cls, value: object) -> object:
        if isinstance(value, str) and "/" in value and not is_address(value.strip()):
            raise ValueError("An address must begin with https://")
        return str(value).strip() if isinstance(value, str | int) else value

    def of(self, ending: str, platform_id: str) -> str:
        text: str = getattr(self, ending)
        return text.replace(
            "{id}", quote(platform_id, safe="") if is_address(text) else platform_id
        )


class WebSettings(Model):
    id_parameter: str = ""
    """The link's parameter that holds the platform's id, such as "PROLIFIC_PID"."""
    subjects: int = Field(default=0, ge=0)
    """How many are wanted; 0 for no limit."""
    abandon_minutes: float = Field(default=30, gt=0)
    endings: Endings = Endings()

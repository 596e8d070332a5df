"""A PLAYER and its settings, as a file or flags give them."""

from collections.abc import Callable
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from arena.engine.errors import did_you_mean
from arena.engine.model.definition import Json
from arena.engine.text import clean_text
from arena.players.extra_body import check_extra_body, clashes
from arena.players.names import NAME_LENGTH
from arena.players.prices import Price

PROVIDERS = ("openai", "anthropic")
LLM_SETTINGS = (
    "base_url",
    "api_key_env",
    "prompt",
    "reasoning",
    "max_output_tokens",
    "api",
    "timeout_seconds",
    "price",
    "temperature",
    "top_p",
    "extra_body",
)
_SHOWN_SETTINGS = {"api", "reasoning", "max_output_tokens", "temperature", "top_p"}


class UnsuitedSetting(ValueError):
    """A setting that is well formed but not for this player. `why` follows the setting's name."""

    def __init__(self, setting: str, why: str) -> None:
        super().__init__(f"{setting} {why}")
        self.setting, self.why = setting, why


class PlayerSpec(BaseModel):
    """A PLAYER and its settings, as a tournament's entrants and ARENA_SEATS write them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    player: str = Field(min_length=1)
    base_url: str | None = None
    api_key_env: str | None = None
    prompt: str | None = None
    reasoning: str | Annotated[int, Field(ge=1024, strict=True)] | None = None
    max_output_tokens: Annotated[int, Field(ge=16, strict=True)] | None = None
    api: Literal["responses", "chat", "messages"] | None = None
    timeout_seconds: Annotated[float, Field(gt=0, allow_inf_nan=False, strict=True)] | None = None
    price: Price | None = None
    temperature: Annotated[float, Field(ge=0, le=2, allow_inf_nan=False, strict=True)] | None = None
    top_p: Annotated[float, Field(ge=0, le=1, allow_inf_nan=False, strict=True)] | None = None
    extra_body: Json | None = Field(default=None, repr=False)

    @property
    def is_llm(self) -> bool:
        provider, colon, _ = self.player.partition(":")
        return bool(colon) and provider in PROVIDERS

    @property
    def short_name(self) -> str:
        """The name for a seat that nobody has named: the bot's, the class's or the model's."""
        name = self.player.partition(":")[2] if self.is_llm else self.player.rpartition(":")[2]
        return clean_text(name.rpartition("/")[2])[:NAME_LENGTH] or "player"

    @property
    def shown_settings(self) -> Json:
        """The given settings that anyone may see. Of `extra_body`, that is its fields' names."""
        shown = self.model_dump(include=_SHOWN_SETTINGS, exclude_none=True)
        return shown | ({"extra_body": sorted(self.extra_body)} if self.extra_body else {})

    @field_validator("player")
    @classmethod
    def _trimmed(cls, player: str) -> str:
        return player.strip()

    @field_validator("base_url")
    @classmethod
    def _is_an_address(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("must be an address such as http://localhost:11434/v1")
        return url

    @field_validator("api_key_env")
    @classmethod
    def _is_a_variable(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("must name the environment variable that holds the key, not the key")
        return name

    @field_validator("extra_body", mode="before")
    @classmethod
    def _can_be_passed_on(cls, body: object) -> object:
        if isinstance(body, dict):
            check_extra_body(body)
        elif body is not None:
            raise ValueError("must be a table of fields, such as { top_k = 40 }")
        return body

    @model_validator(mode="after")
    def _suits_the_player(self) -> Self:
        given = [name for name in LLM_SETTINGS if getattr(self, name) is not None]
        if given and not self.is_llm:
            raise UnsuitedSetting(given[0], "is only for openai:MODEL and anthropic:MODEL players")
        anthropic = self.player.startswith("anthropic:")
        if self.api is not None and (self.api == "messages") != anthropic:
            raise UnsuitedSetting(
                "api", 'is "responses" or "chat" for openai:, "messages" for anthropic:'
            )
        if isinstance(self.reasoning, int) and not anthropic:
            raise UnsuitedSetting(
                "reasoning", 'for openai: is an effort such as "low", not a number'
            )
        if anthropic and not self.base_url and (self.temperature or 0) > 1:
            raise UnsuitedSetting("temperature", "for anthropic: is from 0 to 1")
        for setting, field in clashes(self.extra_body or {}):
            if setting in given:
                raise UnsuitedSetting(setting, f"and {field} in extra_body would clash. Give one")
        return self


def first_mistake(error: ValidationError) -> ErrorDetails:
    """Return the one problem in a validation error that is best to report."""
    # A mistyped name also makes the right one missing, and is the better thing to report.
    return min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")


def explain_mistake(
    error: ValidationError,
    top: type[BaseModel] = PlayerSpec,
    seat: type[BaseModel] = PlayerSpec,
    spell: Callable[[str], str] = str,
) -> str:
    """Word a mistake in settings as one line, which never repeats a value: it may be a key.

    `top` and `seat` are the models of the whole file and of one player in it, for suggestions.
    `spell` gives a top-level setting's name as the user wrote it, such as its flag.
    """
    problem = first_mistake(error)
    path = [str(part + 1) if isinstance(part, int) else part for part in problem["loc"]]
    spelled = [*map(spell, path[:1]), *path[1:]]
    cause = problem.get("ctx", {}).get("error")
    if "reasoning" in path:
        where = " ".join(spelled[: path.index("reasoning") + 1])
        return f'{where}: give an effort such as "low", or a thinking budget of 1024 or more.'
    if problem["type"] == "extra_forbidden":
        model = Price if "price" in path[:-1] else seat if len(path) > 1 else top
        said = f"there is no such setting. {did_you_mean(path[-1], model.model_fields)}"
    elif problem["type"] == "missing":
        said = "this setting is needed."
    elif isinstance(cause, UnsuitedSetting):
        said = f"{spell(cause.setting)} {cause.why}."
    else:
        said = problem["msg"].removeprefix("Value error, ").removeprefix("Input ") + "."
    return f"{' '.join(spelled)}: {said}" if path else said

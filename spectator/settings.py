"""What an operator can set, by a flag or by the environment variable of the same name."""

from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from arena.engine.errors import ArenaError

IN_MEMORY = "sqlite://"
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Settings(BaseSettings):
    """The server's settings. Their descriptions make the table in SETUP.md."""

    model_config = SettingsConfigDict(env_ignore_empty=True, hide_input_in_errors=True)

    arena_host: str = Field(
        default="127.0.0.1",
        description="The address to listen on. `0.0.0.0` lets other machines in",
    )
    arena_port: int = Field(
        default=8000, ge=0, le=65535, description="The port to listen on. 0 picks a free one"
    )
    database_url: str | None = Field(
        default=None,
        repr=False,
        description="A SQLite file, or a `sqlite:///` or `postgresql://` address. "
        "Unset: `arena.db` in the data folder",
    )
    public_url: str | None = Field(
        default=None,
        description="The address that others reach the server at, behind a tunnel or proxy",
    )
    cors_origins: Annotated[list[str], NoDecode] = Field(
        default=[],
        description="Other sites whose pages may call the server, separated by commas. "
        "`*` is ignored",
    )
    max_waits: int = Field(
        default=200, ge=1, description="How many agents' waits one process holds open"
    )
    max_streams: int = Field(
        default=1000, ge=1, description="How many watchers' streams one process holds open"
    )
    max_live_rooms: int = Field(
        default=100, ge=1, description="How many games one account may have in play in one process"
    )
    bot_moves_per_second: int = Field(
        default=20,
        ge=1,
        description="How fast one account's very long games go on, once they have used up "
        "[its allowance](docs/security.md#each-accounts-share)",
    )
    rate_limits: bool = Field(
        default=True, description="`off` lifts them all, and the two shares above, for load tests"
    )
    keep_ended_days: float | None = Field(
        default=None,
        ge=0,
        allow_inf_nan=False,
        description="Games and tournaments are deleted this many days after they end. Unset or 0: "
        "they are kept for ever",
    )
    keep_transcripts: bool = Field(
        default=True,
        description="`off` keeps no [transcripts](docs/transcripts.md), in rooms or in tournaments "
        "started in the browser",
    )
    forwarded_allow_ips: str = Field(
        default="127.0.0.1,::1",
        description="Proxies whose `X-Forwarded-For` and `X-Forwarded-Proto` are believed",
    )
    arena_seats: Path | None = Field(
        default=None, description="A TOML file of LLM seats that named accounts may add to rooms"
    )
    arena_data: Path = Field(
        default_factory=lambda: user_data_path("mortgage-arena", appauthor=False),
        description="The data folder, for the default database and tournaments started in the "
        "browser. Unset: `mortgage-arena` in the user's data folder",
    )

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """Read the environment, with any flags on top. A mistake is a one-line ArenaError."""
        try:
            return cls(**{name: value for name, value in flags.items() if value not in (None, "")})
        except ValidationError as error:
            problems = (
                f"{str(problem['loc'][0]).upper()}: {problem['msg'].removeprefix('Value error, ')}"
                for problem in error.errors()
            )
            raise ArenaError("; ".join(problems)) from None

    @property
    def database(self) -> str:
        return self.database_url or str(self.arena_data / "arena.db")

    @field_validator("arena_data")
    @classmethod
    def _arena_data(cls, folder: Path) -> Path:
        return folder.expanduser()

    @field_validator("public_url")
    @classmethod
    def _public_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        origin = origin_of(url)
        if not origin or not origin.startswith(("http://", "https://")):
            raise ValueError("give the whole address, such as https://arena.example.org")
        if urlsplit(url.strip()).path.rstrip("/") not in ("", "/api/mcp"):
            raise ValueError(f"the server cannot live under a path; give just {origin}")
        return origin

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _cors_origins(cls, given: str | list[str]) -> list[str]:
        entries = given.replace(",", " ").split() if isinstance(given, str) else given
        origins = []
        for entry in (entry.strip("[]\"'") for entry in entries):
            if entry in ("*", ""):
                continue
            if "*" in entry or not (origin := origin_of(entry)):
                raise ValueError(f"{entry!r} is not an origin such as https://app.example.org")
            origins.append(origin)
        return origins


def origin_of(url: str) -> str | None:
    """Return scheme, host and port as a browser writes them, or None if `url` has none."""
    try:
        parts = urlsplit(url.strip())
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if not parts.scheme or not host or parts.username is not None:
        return None
    host = f"[{host}]" if ":" in host else host
    usual = port in (None, _DEFAULT_PORTS.get(parts.scheme))
    return f"{parts.scheme}://{host}" + ("" if usual else f":{port}")

"""The options that belong to a room rather than to its game."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from arena.engine.errors import OptionError, SetupError, bad_field, did_you_mean, quoted
from arena.engine.model.definition import Definition, Json
from arena.engine.registry.options import Option
from arena.play.options import option_specs, resolve_options

DAY = 86_400


def _seconds(default: float, most: int, live: bool, description: str) -> Any:
    spec = {"kind": "seconds", "min": 0, "max": most, "live": live, "description": description}
    return field(default=default, metadata=spec)


@dataclass(frozen=True, slots=True)
class RoomOptions:
    """A room's pace, time limits and whether notes are shown. `live` ones can change in play."""

    # Held calls must come back before a client gives up on them, which some do at 30 s.
    pace: float = _seconds(1, 20, True, "The least time between rolls by AI seats.")
    decision_seconds: float = _seconds(
        0, DAY, True, "Time for a decision before its default is played; 0 is no limit."
    )
    auction_seconds: float = _seconds(
        120, DAY, False, "An auction closes after this long with no bid or pass; 0 is never."
    )
    offer_seconds: float = _seconds(
        600, DAY, False, "An offer or a vote expires after this long; 0 is never."
    )
    show_notes: bool = field(
        default=False,
        metadata={
            "kind": "flag",
            "live": True,
            "description": "Everyone who watches sees the agents' notes during play.",
        },
    )

    def to_json(self) -> Json:
        return asdict(self)


def room_option_specs() -> list[Json]:
    """Describe each of the room's options, for forms and the manual."""
    return [{"name": f.name, "default": f.default, **f.metadata} for f in fields(RoomOptions)]


def split_options(definition: Definition, options: Json | None) -> tuple[RoomOptions, Json]:
    """Check a host's options, and return the room's and the game's. Null means the default."""
    specs = {spec["name"]: spec for spec in room_option_specs()}
    known = [*specs, *(spec["name"] for spec in option_specs(definition))]
    given = {name: value for name, value in (options or {}).items() if value is not None}
    for name in given:
        if name not in known:
            raise SetupError(f"There is no option {quoted(name)}. {did_you_mean(name, known)}")
    own = {name: _read(spec, given.pop(name)) for name, spec in specs.items() if name in given}
    return RoomOptions(**own), resolve_options(definition, given)


def _read(spec: Json, value: Any) -> Any:
    if spec["kind"] == "flag":
        return Option(spec["name"], "flag", spec["default"], "").read(value, None)
    seconds = value
    if isinstance(value, str):
        with suppress(ValueError):
            seconds = float(value)
    if type(seconds) not in (int, float) or not 0 <= seconds <= spec["max"]:
        span = f"from 0 to {spec['max']:,}"
        message = f"{spec['name']} must be {span} seconds, not {quoted(value)}."
        wanted = f"Enter a number {span}."
        raise OptionError(bad_field((spec["name"],), message, wanted, **spec))
    return seconds

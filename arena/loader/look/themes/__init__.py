"""The shipped themes: one TOML file each, served to the pages as CSS variables."""

import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Final

from arena.engine.model.definition import Json

DEFAULTS: Final = {"dark": "night", "light": "day"}


@cache
def themes() -> dict[str, Json]:
    """Return the contents of each theme's file, by its name."""
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text("utf-8")) for file in files}


def colour_names() -> list[str]:
    """Return the names of the colours that every theme defines."""
    return list(themes()[DEFAULTS["dark"]]["colours"])


def stylesheet() -> str:
    """Return the CSS of all themes. The viewer's system chooses until `<html data-theme>` does."""
    shared = {"themes": json.dumps(" ".join(themes()))}
    light = _rule(":root", DEFAULTS["light"])
    return "\n".join(
        [
            f":root {{ {_variables(shared)} }}",
            _rule(":root", DEFAULTS["dark"]),
            f"@media (prefers-color-scheme: light) {{ {light} }}",
            *(_rule(f':root[data-theme="{name}"]', name) for name in themes()),
        ]
    )


def _rule(selector: str, name: str) -> str:
    theme = themes()[name]
    variables = _variables(theme["colours"] | {"theme": name})
    return f"{selector} {{ color-scheme: {theme['scheme']}; {variables} }}"


def _variables(values: dict[str, str]) -> str:
    return " ".join(f"--{name}: {value};" for name, value in values.items())

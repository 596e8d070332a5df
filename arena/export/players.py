"""Names a player without saying where on the host's machine it lies."""

import re
from pathlib import PureWindowsPath

from arena.tournament.plan import Entrant

# A model on the host's own machine may be named by its file. A provider's "maker/model" is no path.
_PATH = re.compile(r"[/\\~.]|[A-Za-z]:[/\\]|.*\.(gguf|bin|safetensors)$")


def path_in(entrant: Entrant) -> str | None:
    """Return the path of the entrant's bot or model, if it is named by one."""
    model = entrant.player.partition(":")[2]
    return model if entrant.is_llm and _PATH.match(model) else entrant.file


def player_without_folders(entrant: Entrant) -> str:
    """Return the entrant's PLAYER, with a path cut down to its last part."""
    path = path_in(entrant)
    # This class of path takes either slash.
    return entrant.player.replace(path, PureWindowsPath(path).name) if path else entrant.player


def public_label(label: str, entrant: Entrant) -> str:
    """Return the label, unless it names a folder that may be outside the tournament file's own."""
    path = PureWindowsPath(entrant.file or ".")
    is_outside = path.anchor or ".." in path.parts or str(path).startswith("~")
    return entrant.name if "/" in label and is_outside else label

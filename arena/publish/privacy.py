"""Keeps keys, salts, seeds, and the paths and addresses of the host's machine out of a site.

Whole fields are left out where that can be done. What players and models wrote is searched too,
since a bot can put its own traceback in a note.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import orjson

from arena.engine.model.definition import Json
from arena.export.players import path_in, player_without_folders, public_label
from arena.records.steps import encode
from arena.tournament.plan import Plan
from arena.tournament.storage.reading import FolderReader
from arena.transcripts.cleaning import Cleaner

SHORTEST_SECRET = 16  # a shorter seed or key may be one of the game's own words
NOT_PUBLISHED = "The details are not published."
_ANY_SIZE = 2**62
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')

_REST = r"""[^\s"'<>]*"""
# As /home/ and C:\ begin one, but not buy/sell/hold or a web address.
_PATH_START = r"(?<![\w/.<])(?:(?:\.\.?)?/\.?[^\W\d][\w.@+-]*/|~/|[A-Za-z]:(?:\\+\w\w|/\w)|file://)"
_PATTERNS = (
    rf"""(?<=["']){_PATH_START}[^"'\n]*(?=["'])""",  # in quotes, it may have spaces
    _PATH_START + _REST,
    r"\b(?:sk-|xai-|gsk_|AIza)[\w-]{16,}",
)
# The other faults quote a provider or a bot's own error.
_FAULTS_IN_THE_ARENAS_WORDS = ("malformed", "illegal")


class Redactor:
    """Hides one tournament's secrets in any JSON."""

    def __init__(self, folder: FolderReader, game_seed: str = "") -> None:
        header, entrants = folder.header, folder.plan.entrants
        keys = {"OPENAI_API_KEY", "ANTHROPIC_API_KEY", *(e.api_key_env or "" for e in entrants)}
        secrets = [header.salt, *header.run_salts.values(), str(folder.plan.seed), game_seed]
        secrets += [os.environ.get(key, "").strip() for key in keys]
        places = sorted(set(_places(folder)), key=len, reverse=True)
        self._cleaner = Cleaner(
            [secret for secret in secrets if len(secret) >= SHORTEST_SECRET],
            [*(re.escape(place) + _REST for place in places), *_PATTERNS],
        )

    def clean(self, value: object) -> Any:
        """Return the value with its secrets hidden. One that has none is not copied."""
        # A game's steps repeat a few words so often that looking at each once is far quicker.
        texts = list(map(orjson.loads, set(_JSON_STRING.findall(encode(value)))))
        has_secret = self._cleaner.clean(texts, _ANY_SIZE) != texts
        return self._cleaner.clean(value, _ANY_SIZE) if has_secret else value

    def transcript(self, lines: Iterable[Json]) -> Iterator[Json]:
        """Yield a transcript's lines without what a provider's errors said."""
        for line in lines:
            if line["kind"] == "reply" and line["error"]:
                line["error"]["message"] = f"{line['error']['cause']}. {NOT_PUBLISHED}"
            elif line["kind"] == "fault" and line["fault"] not in _FAULTS_IN_THE_ARENAS_WORDS:
                line["message"] = NOT_PUBLISHED
            yield self.clean(line)


def _places(folder: FolderReader) -> Iterator[str]:
    """Yield the host's folders and addresses that are known. They may have spaces in them."""
    paths = [folder.path.resolve().parent, Path.home(), folder.header.game_source, folder.plan.game]
    for entrant in folder.plan.entrants:
        paths.append(path_in(entrant))
        if entrant.base_url:
            yield entrant.base_url
            host = urlsplit(entrant.base_url).netloc.rpartition("@")[2]
            if re.search("[.:]", host):  # a bare name may be an ordinary word
                yield host
    yield from (str(path) for path in paths if path and re.search(r".[/\\].", str(path)))


def public_results(results: Json, plan: Plan) -> Json:
    """Return results without the seed, any path, or any error's own words."""
    entrants = {entrant.name: entrant for entrant in plan.entrants}
    rows = [
        row
        | {
            "player": player_without_folders(entrants[row["name"]]),
            "label": public_label(row["label"], entrants[row["name"]]),
            "last_fault": None,
            "process_failure": row["process_failure"] and "Its process died or hung.",
        }
        for row in results["entrants"]
    ]
    reason = results["reason"] and NOT_PUBLISHED
    return results | {"entrants": rows, "game": None, "seed": None, "reason": reason}

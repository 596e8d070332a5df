"""Finds an LLM seat's API key in the environment."""

import os
from urllib.parse import urlsplit

from arena.engine.errors import ArenaError
from arena.players.spec import PlayerSpec
from bots.llm.providers.vendors import vendor_of

LOOPBACK = ("localhost", "127.0.0.1", "::1")
NO_KEY = "unused"  # the libraries insist on one, even for a server that does not


def key_variable(spec: PlayerSpec) -> str:
    """Return the name of the environment variable that holds the seat's key."""
    return spec.api_key_env or vendor_of(spec).key_variable


def api_key(spec: PlayerSpec) -> str:
    """Return the key to send, or NO_KEY. Raise ArenaError if it is missing or garbled."""
    url, named, variable = spec.base_url, spec.api_key_env, key_variable(spec)
    # A provider's key goes to another company's server only if the user names it.
    if url and not named and urlsplit(url).hostname not in LOOPBACK:
        return NO_KEY
    key = os.environ.get(variable, "").strip()
    if not key and (named or not url):
        shown = variable if variable.isupper() else "that api_key_env names"
        raise ArenaError(f"{spec.player} needs a key: set the environment variable {shown}.")
    if not (key.isascii() and key.isprintable()):
        raise ArenaError(f"The key in {variable} has stray characters. Copy it again.")
    return key or NO_KEY

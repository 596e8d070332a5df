"""Keys, tokens and join codes. Keys and tokens are kept only as hashes."""

import hashlib
import re
import secrets

AGENT_KEY_PREFIX = "mbagent_"
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is mistaken for another
CODE_LENGTH = 6


def new_token(prefix: str = "") -> str:
    return prefix + secrets.token_hex(16)


def new_agent_key() -> str:
    return new_token(AGENT_KEY_PREFIX)


def digest(token: str) -> str:
    """Return the hash by which a key or token is stored and looked up."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def new_code(length: int = CODE_LENGTH) -> str:
    """Return a random code for people to read out and type."""
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


def clean_code(code: object) -> str:
    """Return a typed code in capitals, without its spaces and dashes."""
    return re.sub("[^A-Z0-9]", "", code[:40].upper()) if isinstance(code, str) else ""

"""Sorts a provider's errors by what they mean.

A status alone does not say: a 429 may be an empty account, a 500 the model's own broken tool call,
and a 200 an outage. Several providers give the meaning only in words, so words are matched too.
"""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from arena.engine.model.definition import Json
from arena.engine.text import clean_text
from arena.transcripts.cleaning import HIDDEN, SHORTEST_SECRET


class Meaning(Enum):
    """What an error says about who is to blame, and whether to try again."""

    GARBLED = auto()  # the model wrote a tool call that its server cannot read
    FILTERED = auto()  # a content filter, or the model, declined to answer
    PASSING = auto()  # the same call may work later
    TOO_LONG = auto()  # the request does not fit the model's context
    BAD_REQUEST = auto()  # something else in the request is refused
    NO_CREDIT = auto()  # the account's money or daily quota is used up
    FINAL = auto()  # no request can work until someone mends the key, model or server
    STOPPED = auto()  # the arena gave up the call, since its game or its process ended


# The first that matches wins. GARBLED leads, since its messages quote what the model wrote.
_SIGNS = {
    Meaning.GARBLED: (
        "tool_use_failed|output_parse_failed|failed to call a function",  # Groq
        "tool call validation failed",
        "error parsing tool call|tool call parsing failed|xml syntax error",  # Ollama
        "failed to parse (tool call|input at pos)|output that does not match",  # llama.cpp
        "malformed_function_call|unexpected_tool_call",  # Gemini
        "schema_enforcement_failed",  # Anthropic
    ),
    Meaning.NO_CREDIT: (
        "insufficient_quota|billing_hard_limit|billing_not_active",  # OpenAI
        "credit balance is too low|billing_error|specified api usage limits",  # Anthropic
        "used all available credits",  # xAI
        "perday|prepayment credits",  # Gemini, whose per-minute limit has the same message
        "insufficient (balance|credits)|free-models-per-day",  # DeepSeek, OpenRouter
    ),
    Meaning.FILTERED: (
        "content_filter|content_policy|bio_policy|violating our usage policy",  # OpenAI, Azure
        "content filtering policy|^refusal$",  # Anthropic
        "requires moderation",  # OpenRouter
        "content exists risk",  # DeepSeek
        "content violates usage guidelines",  # xAI
        "^(safety|recitation|blocklist|prohibited_content|spii)$",  # Gemini
    ),
    Meaning.TOO_LONG: (
        "context_length_exceeded|context_window_exceeded|exceed_context_size|^model_length$",
        "maximum (context|prompt|model) length|context size has been exceeded",
        "prompt is too long|exceeds the maximum number of tokens",
        "request too large",  # for a whole minute's allowance, so waiting cannot help
    ),
    Meaning.FINAL: (
        "invalid_api_key|authentication_error|api key not valid|incorrect api key|model_not_found",
        "requires more system memory|does not support tools|requires --jinja",  # local servers
    ),
    Meaning.PASSING: ("insufficient_system_resource|^error$",),
}
_PATTERNS = {
    meaning: re.compile("|".join(signs), re.IGNORECASE | re.MULTILINE)
    for meaning, signs in _SIGNS.items()
}
# These repeat the request or the reply, so a player could put any sign in them.
_ECHOES = ("failed_generation", "flagged_input", "input")
_BY_STATUS = {
    400: Meaning.BAD_REQUEST,
    402: Meaning.NO_CREDIT,
    408: Meaning.PASSING,
    409: Meaning.PASSING,
    413: Meaning.TOO_LONG,
    422: Meaning.BAD_REQUEST,
    429: Meaning.PASSING,
    498: Meaning.PASSING,  # Groq is out of spare capacity
    501: Meaning.FINAL,
}
_GATEWAY_TIMEOUTS = (504, 524)
_DEEPEST = 8


@dataclass(slots=True)
class ProviderError(Exception):
    """A call to a provider brought no reply. `status` is None if no HTTP error came back."""

    why: str
    meaning: Meaning = Meaning.PASSING
    status: int | None = None
    lost: bool = False  # the provider may have answered, and billed, without our seeing it
    retry_after: float = 0.0
    body: Json = field(default_factory=dict)  # which may hold the call's usage

    @property
    def may_be_billed(self) -> bool:
        """Whether the model may have run, although the answer was an error."""
        return self.meaning is Meaning.GARBLED or self.status in _GATEWAY_TIMEOUTS

    def __str__(self) -> str:
        return self.why.rstrip(".") + "."


@dataclass(frozen=True, slots=True, repr=False)
class Secrets:
    """What a provider is sent and may repeat in an error, but nobody else may see."""

    key: str
    extra_values: tuple[str, ...] = ()  # those of `extra_body`, and any credentials in `base_url`

    def cut_from(self, text: str) -> str:
        text = text.replace(self.key, "[key]") if len(self.key) > 7 else text
        # A short value counts only as a whole word: 40 is not in 400.
        patterns = [
            re.escape(value) if len(value) > 7 else rf"(?<!\w){re.escape(value)}(?!\w)"
            for value in sorted(self.extra_values, key=len, reverse=True)
        ]
        return re.sub("|".join(patterns), HIDDEN, text) if patterns else text

    def recognisable(self, common_text: str) -> list[str]:
        """Return those whose echo can be told from what a model says anyway, as in this text."""
        return [
            secret
            for secret in (self.key, *self.extra_values)
            if len(secret) >= SHORTEST_SECRET and secret not in common_text
        ]


def meaning_of(words: str) -> Meaning | None:
    """Return what an error's words, or a reply's reason for stopping, are known to mean."""
    return next((meaning for meaning, signs in _PATTERNS.items() if signs.search(words)), None)


def read_error(
    said: object, status: int, headers: Mapping[str, str], secrets: Secrets
) -> ProviderError:
    """Return the error in a body of any shape."""
    fields = list(_fields(said))
    if status < 400:  # a gateway sends 200 before the model starts, and the real status inside
        codes = (value for name, value in fields if name == "code" and isinstance(value, int))
        status = next((code for code in codes if 400 <= code < 600), status)
    words = "\n".join(value for name, value in fields if isinstance(value, str) and name != "type")
    types = " ".join(str(value) for name, value in fields if name == "type")
    delays = [value for name, value in fields if name == "retryDelay"]  # Gemini's, as in "26s"
    retry_after = _seconds(headers.get("retry-after") or next(iter(delays), 0))
    meaning = meaning_of(f"{words}\ntype {types}")
    if meaning in (None, Meaning.PASSING):
        meaning = _meaning_of_status(status, types, retry_after)
    why = excerpt(said, secrets)
    if status < 400:
        return ProviderError(f"its answer is an error: {why}", meaning)
    return ProviderError(f"HTTP {status}, {why}", meaning, status, retry_after=retry_after)


def excerpt(said: object, secrets: Secrets) -> str:
    """Return the provider's own words, cut short and with no secret, fit to show to watchers."""
    # OpenRouter's own message says little, and `raw` is that of the provider behind it.
    told = [v for name, v in _fields(said) if name in ("error", "message", "msg", "raw", "detail")]
    text = " ".join(each for each in told if isinstance(each, str)) or str(said)
    return clean_text(secrets.cut_from(text)[:2000])[:240]


def _meaning_of_status(status: int, types: str, retry_after: float) -> Meaning:
    if status < 400:
        return Meaning.BAD_REQUEST if "invalid_request" in types else Meaning.PASSING
    if status == 402 and retry_after:  # the credit is only held by calls under way
        return Meaning.PASSING
    return _BY_STATUS.get(status, Meaning.PASSING if status >= 500 else Meaning.FINAL)


def _fields(value: object, name: str = "", depth: int = 0) -> Iterator[tuple[str, object]]:
    """Yield every plain value in a body, with the name that it stands under."""
    if depth > _DEEPEST or name in _ECHOES:
        return
    if isinstance(value, dict):
        for inner_name, inner in value.items():
            yield from _fields(inner, inner_name, depth + 1)
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, name, depth + 1)
    else:
        yield name, value


def _seconds(given: object) -> float:
    try:
        seconds = float(str(given).removesuffix("s"))
    except ValueError:
        return 0.0
    return seconds if math.isfinite(seconds) else 0.0

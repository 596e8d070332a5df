"""The flags that set up an LLM seat and cap its spending, for every command that takes a PLAYER."""

import inspect
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.engine.errors import ArenaError

if TYPE_CHECKING:
    from arena.players.spec import PlayerSpec
    from arena.players.spending_cap import SpendingCap

PRICE_EXAMPLE = "input=3,output=15"
BODY_EXAMPLE = """'{"top_k": 40}'"""
HOW_TO_PRICE = f"Give the model's dollars a million tokens, as in --price {PRICE_EXAMPLE}."


def _flag(help: str, metavar: str) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="LLM seats", show_default=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class LlmFlags:
    """The LLM flags, each None if not given. All but `budget_usd` are settings of a PlayerSpec."""

    base_url: Annotated[
        str | None, _flag("A compatible server, such as Ollama or vLLM.", "URL")
    ] = None
    api_key_env: Annotated[
        str | None, _flag("The environment variable that holds the key.", "NAME")
    ] = None
    prompt: Annotated[str | None, _flag("Instructions added to the arena's own.", "TEXT")] = None
    reasoning: Annotated[
        str | None, _flag("An effort such as low, or for anthropic: a budget in tokens.", "EFFORT")
    ] = None
    max_output_tokens: Annotated[int | None, _flag("The most that one reply may use.", "N")] = None
    api: Annotated[
        str | None, _flag("For openai: responses, or chat (with a base URL).", "KIND")
    ] = None
    timeout_seconds: Annotated[
        float | None, _flag("When a call counts as lost (180).", "SECONDS")
    ] = None
    price: Annotated[
        str | None,
        _flag(f"Dollars a million tokens, as in {PRICE_EXAMPLE}; else looked up.", "KIND=USD,..."),
    ] = None
    temperature: Annotated[float | None, _flag("Sampling temperature, from 0 to 2.", "T")] = None
    top_p: Annotated[float | None, _flag("Nucleus sampling, from 0 to 1.", "P")] = None
    extra_body: Annotated[
        str | None, _flag(f"More fields for each request, as in {BODY_EXAMPLE}.", "JSON")
    ] = None
    budget_usd: Annotated[float | None, _flag("Stop before spending more than this.", "USD")] = None

    def specs(self, *players: str) -> list["PlayerSpec"]:
        """Return a spec for each PLAYER, with these settings for the models among them."""
        bare = [_spec(player, {}) for player in players]
        has_model = any(spec.is_llm for spec in bare)
        self._check_budget(has_model)
        settings = self._settings()
        # With no model at the table a setting is a mistake, which PlayerSpec names.
        specs = [
            _spec(spec.player, settings) if spec.is_llm or not has_model else spec for spec in bare
        ]
        if self.budget_usd is not None:
            _check_cappable(specs)
        return specs

    def spending_cap(self) -> "SpendingCap | None":
        from arena.players.spending_cap import MemorySpendingCap

        return None if self.budget_usd is None else MemorySpendingCap(self.budget_usd)

    def _check_budget(self, has_model: bool) -> None:
        from arena.players.prices import MAX_BUDGET_USD

        if self.budget_usd is None:
            return
        if not has_model:
            raise ArenaError("--budget-usd is only for openai:MODEL and anthropic:MODEL players.")
        if not 0 <= self.budget_usd <= MAX_BUDGET_USD:
            raise ArenaError(f"--budget-usd must be from 0 to {MAX_BUDGET_USD:,} dollars.")

    def _settings(self) -> dict[str, object]:
        settings = asdict(self)
        del settings["budget_usd"]
        if self.reasoning and self.reasoning.isdecimal():
            settings["reasoning"] = int(self.reasoning)
        if self.price is not None:
            settings["price"] = _rates(self.price)
        if self.extra_body is not None:
            settings["extra_body"] = _json_object(self.extra_body)
        return settings


def with_llm_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command for typer, with a parameter for each flag in place of `llm: LlmFlags`."""
    flags = inspect.signature(LlmFlags).parameters
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "llm"]

    @wraps(command)
    def with_flags(**given: Any) -> None:
        llm = LlmFlags(**{name: given.pop(name) for name in flags})
        command(**given, llm=llm)

    with_flags.__signature__ = inspect.Signature([*own, *flags.values()])  # type: ignore[attr-defined]
    return with_flags


def _check_cappable(specs: list["PlayerSpec"]) -> None:
    from arena.players.pricing import why_no_cap

    for spec in specs:
        if spec.is_llm and (why := why_no_cap(spec, spec.player, HOW_TO_PRICE)):
            raise ArenaError(f"--budget-usd {why}")


def _json_object(text: str) -> object:
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise ArenaError(f"--extra-body must be a JSON object, as in --extra-body {BODY_EXAMPLE}.")
    return body


def _rates(price: str) -> dict[str, float]:
    pairs = (part.split("=") for part in price.split(","))
    try:
        return {kind.strip(): float(usd) for kind, usd in pairs}
    except ValueError:
        raise ArenaError(f"--price cannot be read. {HOW_TO_PRICE}") from None


def _spec(player: str, settings: dict[str, object]) -> "PlayerSpec":
    from pydantic import ValidationError

    from arena.players.spec import PlayerSpec, explain_mistake

    def as_flag(name: str) -> str:
        return f"--{name.replace('_', '-')}" if name in settings else name

    if not player.strip():
        raise ArenaError(
            "A PLAYER is empty, as when a shell variable is not set. "
            "Name a bot, file.py:Class or a model."
        )
    try:
        return PlayerSpec.model_validate({"player": player, **settings})
    except ValidationError as error:
        raise ArenaError(explain_mistake(error, spell=as_flag)) from None

"""Reads what one call used, whichever way its provider counts."""

from dataclasses import dataclass

from arena.engine.model.definition import Json

XAI_TICKS_PER_USD = 1e10
# Anthropic reports the tokens of every refusal, but bills these only if they come after output.
FREE_REFUSALS = (None, "cyber", "cryptanalysis", "general_harms")


@dataclass(frozen=True, slots=True)
class CallUsage:
    """The tokens of one call, each counted once."""

    tokens: dict[str, int]  # input, cached_input, cache_write and output
    stated_usd: float | None = None  # the charge, where the provider names it
    thinking_apart: bool = False  # thinking is counted outside the reply, so perhaps its limit too

    @property
    def input_tokens(self) -> int:
        return sum(self.tokens.values()) - self.tokens["output"]

    @property
    def is_sound(self) -> bool:
        counts = self.tokens.values()
        return all(type(count) is int and count >= 0 for count in counts) and any(counts)


def openai_usage(usage: Json, input_name: str, output_name: str) -> CallUsage:
    """Read the usage of Responses or Chat Completions, whose input count includes the cache's."""
    total_input, details = usage[input_name], usage.get(f"{input_name}_details") or {}
    cached = (
        details.get("cached_tokens")
        or usage.get("prompt_cache_hit_tokens")  # DeepSeek
        or usage.get("cached_tokens")  # Moonshot, Together
        or 0
    )
    written = details.get("cache_write_tokens") or usage.get("cache_creation_input_tokens") or 0
    # Gemini and Grok leave thinking out of the reply's count, and Gemini leaves out a count of 0.
    total = usage.get("total_tokens") or 0
    reply = (usage.get(output_name) or 0) if total else usage[output_name]
    thinking = (usage.get(f"{output_name}_details") or {}).get("reasoning_tokens") or 0
    output = max(total - total_input, reply + thinking if thinking > reply else reply)
    fresh = max(0, total_input - cached - written)
    tokens = {"input": fresh, "cached_input": cached, "cache_write": written, "output": output}
    return CallUsage(tokens, _stated_usd(usage), thinking_apart=output > reply)


def anthropic_usage(body: Json) -> CallUsage:
    """Read the usage of Messages, whose input count leaves out the cache's."""
    usage, refusal = (
        body["usage"],
        body.get("stop_reason") == "refusal" and body.get("stop_details"),
    )
    tokens = {
        "input": usage["input_tokens"],
        "cached_input": usage.get("cache_read_input_tokens") or 0,
        "cache_write": usage.get("cache_creation_input_tokens") or 0,
        "output": usage["output_tokens"],
    }
    is_free = refusal and refusal.get("category") in FREE_REFUSALS and not tokens["output"]
    return CallUsage(tokens, 0.0 if is_free else _stated_usd(usage))


def _stated_usd(usage: Json) -> float | None:
    """Return the charge that xAI or OpenRouter names. Another's `cost` may not be in dollars."""
    if "cost_in_usd_ticks" in usage:
        parts, per_usd = [usage["cost_in_usd_ticks"]], XAI_TICKS_PER_USD
    elif "is_byok" in usage or "cost_details" in usage:
        parts, per_usd = [usage.get("cost")], 1.0
        if usage.get("is_byok"):  # `cost` is only a fee, and the model is billed to the own key
            parts.append((usage.get("cost_details") or {}).get("upstream_inference_cost"))
    else:
        return None
    is_sound = all(type(part) in (int, float) and part >= 0 for part in parts)
    return sum(parts) / per_usd if is_sound else None

"""Results in words and figures, the same in the terminal and in the report."""

from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.players.prices import PROVIDER, rates_text, sources_text


def percent(share: float) -> str:
    return f"{share:.1%}"


def faults(entrant: Json) -> str:
    """Word an entrant's faults by kind, as in "2 illegal, 1 late"."""
    return ", ".join(f"{count:,} {kind}" for kind, count in entrant["faults_by_kind"].items())


def model_notes(entrant: Json) -> list[str]:
    """Return a sentence on how a model's cost was found, and one on its settings, if any."""
    notes = []
    if entrant.get("price_sources") and entrant["cost_usd"] is not None:
        has_rates = entrant["price"] and entrant["price_sources"] != [PROVIDER]
        rates = f": {rates_text(entrant['price'])}" if has_rates else ""
        notes.append(f"Costed {sources_text(entrant['price_sources'])}{rates}.")
    if settings := entrant.get("settings"):
        shown = (
            f"{name} with {', '.join(value)}" if isinstance(value, list) else f"{name} {value}"
            for name, value in settings.items()
        )
        notes.append(f"Settings: {'; '.join(shown)}.")
    return notes


def headline(results: Json) -> str:
    """Say in a sentence who leads or has won."""
    first, second = results["entrants"][:2]
    if not first["deals"]:
        return "No deal is finished yet."
    if results["status"] != "ended":
        played = f"{results['games']:,} of {results['games_planned']:,} games"
        return f"{first['name']} leads after {played}."
    if first["too_close_to_call"]:
        return f"{first['name']} finishes first, but too close to {second['name']} to call."
    return f"{first['name']} wins."


def close_calls(results: Json) -> list[str]:
    """Return a sentence for each pair of neighbours that are too close to call."""
    lines = []
    for entrant in results["entrants"]:
        if close := entrant["too_close_to_call"]:
            more = close["more_deals"]
            remedy = f"; about {plural(more, 'more deal')} would tell" if more else ""
            lines.append(f"{entrant['name']} and {close['with']} are too close to call{remedy}.")
    return lines

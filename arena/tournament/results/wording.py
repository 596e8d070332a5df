"""Results in words and figures, the same in the terminal and in the report."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.players.prices import PROVIDER, rates_text, sources_text

CLOSE_CALLS_SHOWN = 5


def percent(share: float) -> str:
    return f"{share:.1%}"


def wins_text(wins: float) -> str:
    """Word a number of games won, of which a shared first place is a part."""
    return f"{round(wins, 1):,.10g}"


def won(wins: float, games: int) -> str:
    return f"{wins_text(wins)} of {games:,}"


def strength_interval(row: Json) -> str:
    low, high = row["strength_interval"]
    return "fixed" if low == high else f"{low:.0f} to {high:.0f}"


def luck_note(results: Json) -> str:
    """Say of which games luck was taken off. A leaderboard may have a league's, scored without."""
    if not results["luck_adjusted"]:
        return ""
    measure = "Strengths" if results["format"] == "leaderboard" else "Win shares"
    if not (without := results["games_without_luck"]):
        return f"{measure} are adjusted for luck."
    if without == results["games"]:
        return f"{measure} are not adjusted for luck, as no game so far was scored with it."
    return (
        f"{measure} are adjusted for luck, except in {plural(without, 'game')} scored without it."
    )


def scale_notes(results: Json) -> list[str]:
    """Say what a leaderboard's strengths are measured from. Other formats have none."""
    if results["format"] != "leaderboard" or not results["games"]:
        return []
    if not (anchor := results["anchor"]):
        return ["No banker has played, so the first run's entrants average 1500."]
    return [f"{anchor['name']}, revision {anchor['revision']}, stands at 1500."]


def power(results: Json) -> str:
    return f"{results['more_deals_power']:.0%}"


def faults(entrant: Json) -> str:
    """Word an entrant's faults by kind, as in "2 illegal, 1 late"."""
    return ", ".join(f"{count:,} {kind}" for kind, count in entrant["faults_by_kind"].items())


def model_notes(entrant: Json) -> list[str]:
    """Return a sentence on how a model's cost was found, and one on its settings, if any."""
    notes = []
    if entrant.get("price_sources") and entrant["cost_usd"] is not None:
        has_rates = entrant["price"] and entrant["price_sources"] != [PROVIDER]
        prices = [entrant["price"], *entrant.get("earlier_prices", ())]
        rates = f": {'; earlier '.join(map(rates_text, prices))}" if has_rates else ""
        notes.append(f"Costed {sources_text(entrant['price_sources'])}{rates}.")
    if settings := entrant.get("settings"):
        shown = (
            f"{name} with {', '.join(value)}" if isinstance(value, list) else f"{name} {value}"
            for name, value in settings.items()
        )
        notes.append(f"Settings: {'; '.join(shown)}.")
    return notes


def revision_text(row: Json) -> str:
    """Name the reference bot of an entrant or a rung, as in "banker, revisions 1 and 2"."""
    numbers = list(row["games_by_revision"]) or [str(row["revision"])]
    based_on = "based on " * (row.get("player", "").lower() not in ("", row["reference_bot"]))
    return (
        f"{based_on}{row['reference_bot']}, revision{'s' * (len(numbers) > 1)} {_listed(numbers)}"
    )


def revisions_line(rows: Iterable[Json]) -> str:
    """Say which revisions of the reference bots played, or nothing if no such bot did."""
    numbers: dict[str, set[int]] = defaultdict(set)
    for row in rows:
        if bot := row.get("reference_bot"):
            numbers[bot].update(map(int, row["games_by_revision"]), [row["revision"]])
    bots = [f"{bot} {_listed(list(map(str, sorted(each))))}" for bot, each in numbers.items()]
    return f"Bots' revisions: {', '.join(bots)}." if bots else ""


def mixed_revisions(name: str, row: Json) -> list[str]:
    """Return a warning if more than one revision played for an entrant or on a rung."""
    counts = row.get("games_by_revision", {})
    if len(counts) < 2:
        return []
    parts = [f"revision {number} in {plural(games, 'game')}" for number, games in counts.items()]
    played = f"{'Both' if len(counts) == 2 else 'Several'} revisions of {row['reference_bot']}"
    effect = "The figures mix them."
    if strengths := row.get("strength_by_revision"):
        each = [f"{figures['strength']:.0f}" for figures in strengths.values()]
        effect = f"Each has its own strength, {_listed(each)}. The other figures mix them."
    return [f"{name}: {played} played, {_listed(parts)}. {effect}"]


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def headline(results: Json) -> str:
    """Say in a sentence who leads or has won."""
    first, second = results["entrants"][:2]
    if not first["games"]:
        return "No game is finished yet."
    if results["status"] != "ended":
        played = f"{results['games']:,} of {results['games_planned']:,} games"
        return f"{first['label']} leads after {played}."
    is_final = results["format"] != "leaderboard"
    if first["too_close_to_call"]:
        place = "finishes first" if is_final else "leads"
        return f"{first['label']} {place}, but too close to {second['label']} to call."
    return f"{first['label']} {'wins' if is_final else 'leads'}."


def close_calls(results: Json) -> list[str]:
    """Return a sentence for each of the first pairs of neighbours that are too close to call."""
    lines = []
    for entrant, behind in pairwise(results["entrants"]):
        if close := entrant["too_close_to_call"]:
            line = f"{entrant['label']} and {behind['label']} are too close to call"
            if more := close["more_deals"]:
                line += (
                    f"; about {plural(more, 'more deal')} would tell, with {power(results)} power"
                )
            lines.append(f"{line}.")
    if len(lines) > CLOSE_CALLS_SHOWN:
        rest = len(lines) - CLOSE_CALLS_SHOWN + 1
        lines[-rest:] = [f"{rest} more pairs of neighbours are too close to call."]
    return lines

"""What a player left undone that the coach did. It may be there again on the next turn."""

from arena.review.decisions import SeatDecision
from arena.review.lines import Line


def missed_deeds(decision: SeatDecision, coached: Line, kind: str) -> set[str]:
    """Return the deeds that only the coach traded for, built up or floated; perhaps none."""
    played = decision.played
    if kind == "building" and builds_more(coached, played):
        return {deed for event in coached.events("built") for deed in event["levels"]}
    if kind == "shares" and not played.events("ipo", "contributed"):
        return {deed for event in coached.events("ipo", "contributed") for deed in event["tiles"]}
    if played.events("traded"):
        return set()
    deeds, held = deeds_traded(coached), coached.deeds_of(decision.seat)
    return deeds & held or deeds  # a deal is for what it would get, or else for what it would give


def deeds_traded(line: Line) -> set[str]:
    sides = [deal[side] for deal in line.events("traded") for side in ("give", "get")]
    return {deed for side in sides for deed in side.get("properties", ())}


def builds_more(line: Line, other: Line) -> bool:
    spent = [sum(event["amount"] for event in each.events("built")) for each in (line, other)]
    return bool(spent[0] > spent[1])

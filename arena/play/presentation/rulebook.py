"""What `get_rules` says, written from the same declarations that the engine plays by."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Final

from arena.engine.errors import bad_payload, did_you_mean, quoted
from arena.engine.model.definition import Definition, Json
from arena.engine.registry.rules import Rules
from arena.engine.setup import build_rules
from arena.play.presentation.reference import reference_of

PAGE_BYTES: Final = 9_000  # some clients cut a reply at 10 KiB, and JSON escapes add a little
_DEFINITION_SLICE: Final = 6_000  # its quotes are escaped twice on the way
_SHAPES: Final = {"tiles": "[tile]", "levels": "{tile:n}", "loans": "[loan]", "bundle": "{..}"}
_HOW_TO_PLAY: Final = (
    "Act with take_action(type, payload); `legal_actions` lists exactly what can succeed now. "
    "Seats are p1, p2, ...; tiles go by id; amounts are dollars. `owns` maps a tile to its "
    "building level. A short reply leaves out `owns` and all about the others; detail "
    '"standard" has them. dry_run previews any action. Topic tile:ID has a tile\'s figures now.'
)


def _field(field: Json) -> str:
    shape = "|".join(map(str, field.get("choices", ()))) or _SHAPES.get(field["kind"])
    return str(field["name"]) + ("" if field["required"] else "?") + (f":{shape}" if shape else "")


def _actions(rules: Rules, reference: Json) -> str:
    lines = ["ACTIONS (? optional; * also off your turn)"]
    for action in reference["actions"]:
        if action["type"] in rules.untold:
            continue
        fields = ", ".join(map(_field, action["fields"]))
        head = action["type"] + ("*" if action["any_time"] else "")
        lines.append(f"{head}{f' {{{fields}}}' if fields else ''}: {action['description']}")
    return "\n".join(lines)


def _tile(tile: Json) -> str:
    words = [tile["id"]]
    if "price" in tile:
        words += [tile.get("group", tile["kind"]), f"${tile['price']}"]
        words += [f"+${tile['building_cost']}"] if "building_cost" in tile else []
        words.append("/".join(map(str, tile.get("rents", ()))))
    else:
        words += [] if tile["id"].replace("-", "_").startswith(tile["kind"]) else [tile["kind"]]
        words += [f"${amount}" for amount in tile.get("amounts", ())]
        words += [f"{tile['percent']}%"] if "percent" in tile else []
    return " ".join(words)


def _board(reference: Json) -> str:
    lines = ["BOARD in order (id, group, price, +cost of a level, rents)"]
    loops: dict[str, list[str]] = {}
    for tile in reference["tiles"]:
        loops.setdefault(tile["loop"], []).append(_tile(tile))
    for loop, tiles in loops.items():
        lines += [f"Loop {loop}:", *tiles] if len(loops) > 1 else tiles
    if reference["junctions"]:
        pairs = ", ".join(" = ".join(pair) for pair in reference["junctions"])
        lines.append(f"Junctions, each one space, where an even roll changes loop: {pairs}")
    lines += [f"{kind}: {about}" for kind, about in reference["tile_types"].items() if about]
    return "\n".join(lines)


def _cards(reference: Json) -> str:
    return "\n".join(
        f"{deck} {card['id']} x{card['copies']}: {card['effect']} {card['args'] or ''}".strip()
        for deck, cards in reference["decks"].items()
        for card in cards
    )


def _topics(rules: Rules, reference: Json) -> dict[str, str]:
    topics = {name: text for name, text in rules.topics.items() if name != "brief"}
    items = reference["items"].items()
    return topics | {
        "actions": _actions(rules, reference),
        "board": _board(reference),
        "cards": _cards(reference) or "This game has no cards.",
        "items": "\n".join(f"{n} (worth ${i['value']}): {i['description']}" for n, i in items),
        "options": json.dumps(reference["options"]),
    }


def _first_page(rules: Rules, topics: dict[str, str]) -> str:
    parts = [f"This game: {rules.definition.name}\n{rules.topics['brief']}\n{_HOW_TO_PLAY}"]
    further = [*topics, "definition"]
    for name in ("actions", "board"):
        if len("\n\n".join([*parts, topics[name]]).encode()) < PAGE_BYTES - 250:
            parts.append(topics[name])
            further.remove(name)
    return "\n\n".join([*parts, f"More topics: {', '.join(further)} (for programs)."])


def _paged(name: str, text: str) -> list[str]:
    pages = [""]
    width = PAGE_BYTES // 5  # characters, each of up to four bytes
    for line in text.splitlines(keepends=True):
        for start in range(0, len(line), width):
            piece = line[start : start + width]
            if len((pages[-1] + piece).encode()) > PAGE_BYTES:
                pages[-1] += f"Continued in topic {name}:{len(pages) + 1}"
                pages.append("")
            pages[-1] += piece
    return pages


def _definition_pages(reference: Json) -> list[str]:
    text = json.dumps(reference | {"look": {}}, separators=(",", ":"))
    starts = range(0, len(text), _DEFINITION_SLICE)
    return [
        json.dumps({"page": page, "pages": len(starts), "json": text[at : at + _DEFINITION_SLICE]})
        for page, at in enumerate(starts, 1)
    ]


def _pages(rules: Rules) -> dict[str, list[str]]:
    reference = reference_of(rules)
    topics = _topics(rules, reference)
    topics = {"brief": _first_page(rules, topics), **topics}
    paged = {name: _paged(name, text) for name, text in topics.items()}
    return paged | {"definition": _definition_pages(reference)}


def rules_text(
    definition: Definition, options: Mapping[str, Any] | None = None, topic: str | None = None
) -> str:
    """Return one page of a topic. Later pages are named "topic:2" and so on."""
    topics = build_rules(definition, dict(options or {})).once(_pages)
    name, _, page = (topic or "brief").strip().lower().partition(":")
    if name not in topics:
        raise bad_payload(f"There is no topic {quoted(name)}. {did_you_mean(name, topics)}")
    numbered = {str(number): text for number, text in enumerate(topics[name], 1)}
    if (page.strip() or "1") not in numbered:
        raise bad_payload(f"The topic {name} has pages 1 to {len(numbered)}, not {quoted(page)}.")
    return numbered[page.strip() or "1"]


def read_definition(pages: Sequence[str]) -> Json:
    """Return the game's reference, from the texts of every page of the topic `definition`."""
    reference: Json = json.loads("".join(json.loads(page)["json"] for page in pages))
    return reference

from arena.rooms.state.options import room_option_specs
from tests.docs.generated import assert_current


def test_the_manual_lists_the_rooms_options():
    rows = ["| Option | Default | At most | Meaning |", "|---|---|---|---|"]
    for spec in room_option_specs():
        default = "off" if spec["default"] is False else spec["default"]
        most = f"{spec['max']:,}" if "max" in spec else ""
        rows.append(f"| `{spec['name']}` | {default} | {most} | {spec['description']} |")
    assert_current("docs/rooms.md", "room-options", "\n".join(rows))

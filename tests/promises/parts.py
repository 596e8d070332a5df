"""The parts of a release's interface.json, and the function that describes each today."""

from tests.promises import interface, replies

PARTS = {
    "python names": interface.python_names,
    "handed objects": interface.handed_objects,
    "commands": interface.commands,
    "actions and options": interface.actions_and_options,
    "settings": interface.settings,
    "variables": interface.variables,
    "statuses": interface.statuses,
    "reference bots": interface.reference_bots,
    "training": interface.training,
    "exported columns": interface.exported_columns,
    "seat states": replies.seat_states,
}
SERVER_PARTS = {
    "tools": lambda server: interface.tools(server.visitor()),
    "tool replies": replies.tool_replies,
}

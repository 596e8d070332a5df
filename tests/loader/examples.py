"""The worked examples of docs/authoring.md, as folders."""

import re

from tests.docs.generated import ROOT
from tests.loader.folders import write_game

_FILE = re.compile(r"^`(\w+/[\w.]+)` .*\n\n```\w+\n((?s:.*?))^```", re.MULTILINE)


def write_examples(folder):
    files = dict(_FILE.findall((ROOT / "docs/authoring.md").read_text("utf-8")))
    assert len(files) == 7
    return write_game(folder, files, settings=None, board=None)

"""Runs the pages' modules in Node, for tests that need no browser."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.needs import need

STATIC = Path(__file__).parents[2] / "spectator" / "static"


def run_node(script, **given):
    """Run a module with the arguments as `given`, and return the JSON that it prints."""
    need(shutil.which("node"), "Node is not on PATH")
    source = f"const given = {json.dumps(given)};{script}"
    command = ["node", "--input-type=module"]
    done = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)

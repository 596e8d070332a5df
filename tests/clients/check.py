"""Checks the server with other people's MCP clients: python -m tests.clients.check [FOLDER]

It needs Node 22 or later on PATH, and installs the clients into FOLDER, or a temporary one.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.servers import ServerProcess

HERE = Path(__file__).parent
FROM_PYPI = ["mcp==1.30.0"]
FROM_NPM = [
    "@modelcontextprotocol/client@2.6.0",
    "@modelcontextprotocol/conformance@0.1.16",
    "@modelcontextprotocol/inspector@2.12.0",
    "@modelcontextprotocol/sdk@1.32.3",
]
SCENARIOS = ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"]


def install(folder):
    node = shutil.which("node") and subprocess.check_output(["node", "-v"], text=True)
    if not node or int(node[1:].partition(".")[0]) < 22:
        sys.exit("This check needs Node 22 or later on PATH.")
    folder.mkdir(parents=True, exist_ok=True)
    for command in (
        ["npm", "install", "--silent", "--no-package-lock", "--prefix", folder, *FROM_NPM],
        [sys.executable, "-m", "venv", folder / "mcp1"],
        [folder / "mcp1/bin/pip", "install", "--quiet", *FROM_PYPI],
    ):
        subprocess.run(command, check=True)
    shutil.copy(HERE / "play.mjs", folder)  # Node looks for packages beside the script


def checks(server, folder):
    url, programs = server.mcp_url, folder / "node_modules/.bin"
    conformance = [programs / "conformance", "server", "--url", url, "--scenario"]
    for scenario in SCENARIOS:
        yield {f"conformance {scenario}": [*conformance, scenario]}
    inspector = [programs / "mcp-inspector", "--cli", url, "--method", "tools/list", "--strict"]
    yield {"inspector --strict": inspector}
    keys = server.agents(3, round_limit=20)[2]
    yield {
        "Python mcp 1.x plays": [folder / "mcp1/bin/python", HERE / "play_mcp1.py", url, keys[0]],
        "TypeScript sdk 1.x plays": ["node", "play.mjs", "sdk", url, keys[1]],
        "TypeScript client 2.x plays": ["node", "play.mjs", "client", url, keys[2]],
    }


def run_together(commands, folder):
    """Run the commands at once, and return how many of them failed."""
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "cwd": folder}
    piped["env"] = os.environ | {"PYTHONPATH": str(HERE.parents[1])}
    running = {name: subprocess.Popen(command, **piped) for name, command in commands.items()}
    for name, process in running.items():
        try:
            output = process.communicate(timeout=180)[0]
        except subprocess.TimeoutExpired:
            process.kill()
            output = process.communicate()[0] + "\nIt took too long."
        last_line = output.strip().rpartition("\n")[2].strip("{} ")
        print(f"FAILED {name}\n{output}" if process.returncode else f"ok     {name}  {last_line}")
    return sum(process.returncode != 0 for process in running.values())


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        install(folder)
        with closing(ServerProcess(Path(scratch))) as server:
            return min(1, sum(run_together(group, folder) for group in checks(server, folder)))


if __name__ == "__main__":
    sys.exit(main())

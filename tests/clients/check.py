"""Checks the server and `arena mcp` with others' clients: python -m tests.clients.check [FOLDER]

It needs Node 22 or later on PATH, and installs the clients into FOLDER, or a temporary one.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tests.servers import ARENA, ServerProcess

HERE = Path(__file__).parent
FROM_PYPI = ["mcp==1.30.0"]
FROM_NPM = [
    "@modelcontextprotocol/client@2.6.0",
    "@modelcontextprotocol/conformance@0.1.16",
    "@modelcontextprotocol/inspector@2.12.0",
    "@modelcontextprotocol/sdk@1.32.3",
]
SCENARIOS = ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"]
SECONDS_EACH = 120


def install(folder):
    node = shutil.which("node") and subprocess.check_output(["node", "-v"], text=True)
    if not node or int(node[1:].partition(".")[0]) < 22:
        sys.exit("This check needs Node 22 or later on PATH. .ci/clients installs it.")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "play.mjs", folder)  # Node looks for packages beside the script
    npm = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    uv = [sys.executable, "-m", "uv", "--quiet"]
    for command in (
        [*uv, "venv", "--allow-existing", "--python", sys.executable, folder / "mcp1"],
        [*uv, "pip", "install", "--compile-bytecode", "--python", folder / "mcp1", *FROM_PYPI],
        [*npm, "--loglevel=error", "--prefer-offline", "--prefix", folder, *FROM_NPM],
    ):
        subprocess.run(command, check=True)


def checks(server, folder):
    url, programs = server.mcp_url, folder / "node_modules/.bin"
    conformance = [programs / "conformance", "server", "--url", url, "--scenario"]
    commands = {f"conformance {name}": [*conformance, name] for name in SCENARIOS}
    inspector = [programs / "mcp-inspector", "--cli"]
    python = [folder / "mcp1/bin/python", HERE / "play_mcp1.py"]
    stdio = [*ARENA, "mcp", "--url", server.url]
    for way, target in {"over HTTP": [url], "through arena mcp": stdio}.items():
        keys = server.agents(3, round_limit=20)[2]
        commands |= {
            f"inspector --strict {way}": [
                *inspector,
                *target,
                "--",
                "--method",
                "tools/list",
                "--strict",
            ],
            f"Python mcp 1.x plays {way}": [*python, keys[0], *target],
            f"TypeScript sdk 1.x plays {way}": ["node", "play.mjs", "sdk", keys[1], *target],
            f"TypeScript client 2.x plays {way}": ["node", "play.mjs", "client", keys[2], *target],
        }
    return commands


def passes(name, command, folder):
    """Run one check, print how it went, and return whether it passed."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(HERE.parents[1])},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=SECONDS_EACH,
        )
        passed, output = done.returncode == 0, done.stdout.decode()
    except subprocess.TimeoutExpired as late:
        passed, output = False, f"{(late.stdout or b'').decode()}It took too long."
    last_line = output.strip().rpartition("\n")[2].strip("{} ")
    sys.stdout.write(f"ok     {name}  {last_line}\n" if passed else f"FAILED {name}\n{output}\n")
    return passed


def main():
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(16) as threads:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        installed = threads.submit(install, folder)
        with closing(ServerProcess(Path(scratch))) as server:
            commands = checks(server, folder)
            installed.result()
            # All at once, since the players of a game wait for one another.
            results = [threads.submit(passes, *check, folder) for check in commands.items()]
            failed = sum(not result.result() for result in results)
    return f"{failed} of {len(results)} checks failed." if failed else 0


if __name__ == "__main__":
    sys.exit(main())

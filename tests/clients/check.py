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


def install_from_npm(folder):
    shutil.copy(HERE / "play.mjs", folder)  # Node looks for packages beside the script
    quiet = ["--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
    # What is left out builds the inspector's web page, which is not used.
    less = ["--ignore-scripts", "--omit=optional", "--legacy-peer-deps", "--prefer-offline"]
    subprocess.run(["npm", "install", *quiet, *less, "--prefix", folder, *FROM_NPM], check=True)


def install_from_pypi(folder):
    uv, venv = [sys.executable, "-m", "uv", "--quiet"], folder / "mcp1"
    subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, venv], check=True)
    subprocess.run([*uv, "pip", "install", "--python", venv, *FROM_PYPI], check=True)


def checks(server, folder):
    url, programs = server.mcp_url, folder / "node_modules/.bin"
    conformance = [programs / "conformance", "server", "--url", url, "--scenario"]
    commands = {f"conformance {name}": [*conformance, name] for name in SCENARIOS}
    inspector = [programs / "mcp-inspector", "--cli"]
    strict = ["--method", "tools/list", "--strict"]
    python = [folder / "mcp1/bin/python", HERE / "play_mcp1.py"]
    stdio = [*ARENA, "mcp", "--url", server.url]
    for way, target in {"over HTTP": [url], "through arena mcp": stdio}.items():
        keys = server.agents(3, round_limit=20)[2]
        commands |= {
            f"inspector --strict {way}": [*inspector, *target, "--", *strict],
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
    node = shutil.which("node") and subprocess.check_output(["node", "-v"], text=True)
    if not node or int(node[1:].partition(".")[0]) < 22:
        return "This check needs Node 22 or later on PATH. .ci/clients installs it."
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(16) as threads:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        installs = [threads.submit(each, folder) for each in (install_from_npm, install_from_pypi)]
        with closing(ServerProcess(Path(scratch))) as server:
            commands = checks(server, folder)
            for install in installs:
                install.result()
            # All at once, since the players of a game wait for one another.
            results = [threads.submit(passes, *check, folder) for check in commands.items()]
            failed = sum(not result.result() for result in results)
    return f"{failed} of {len(results)} checks failed." if failed else 0


if __name__ == "__main__":
    sys.exit(main())

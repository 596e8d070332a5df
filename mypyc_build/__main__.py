"""`make fast`: compiles this checkout into `build/compiled/`. With `--undo`, `make plain`."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from mypyc_build.compiler import PACKAGES, ROOT, CompileError, compile_copy, copy_source

os.environ["ARENA_PLAIN"] = "1"  # the last build may be stale or broken
from arena.builds import COMPILED, MANIFEST, digest_of

# Plain modules count too, since mypyc copies in their constants. A user's bots/mine.py does not.
BUILT_FROM = ("arena/**/*.py", "bots/*/**/*.py")


def remove_compiled() -> None:
    """Remove the build, and the files that release 1 compiled in place."""
    shutil.rmtree(COMPILED, ignore_errors=True)
    for ending in ("so", "pyd"):
        for pattern in (f"*__mypyc.*.{ending}", *(f"{name}/**/*.{ending}" for name in PACKAGES)):
            for file in ROOT.glob(pattern):
                file.unlink()


def compile_checkout() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work, built = Path(folder), Path(folder, "built")
        copy_source(work)
        files = [file for pattern in BUILT_FROM for file in sorted(work.glob(pattern))]
        compile_copy(work, built)
        shutil.copytree(built, COMPILED)
        digests = {file.relative_to(work).as_posix(): digest_of(file) for file in files}
        (COMPILED / MANIFEST).write_text(json.dumps(digests, indent=1))


def main(arguments: list[str]) -> None:
    if arguments not in ([], ["--undo"]):
        sys.exit("Give no argument to compile, or --undo to remove the build.")
    remove_compiled()
    if arguments:
        return
    print("Compiling, which takes a few minutes ...", flush=True)
    try:
        compile_checkout()
    except CompileError as error:
        sys.exit(f"{error}\nNot compiled: plain Python still works.")
    print("Compiled. This checkout runs the build until its source changes.")


if __name__ == "__main__":
    main(sys.argv[1:])

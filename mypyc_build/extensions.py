"""Runs mypyc and the C compiler in the current folder: `extensions.py TARGET FILE...`.

It is a script, since setuptools and mypyc both end their process when something fails.
"""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup

# The libraries' types change nothing in the C code, and reading them is slow.
MYPY_FLAGS = ("--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent")
GCC_FLAGS = (
    "-O2",
    "-fno-semantic-interposition",
    "-fno-plt",
    # Every operation is followed by a check for an error. At gcc's usual 90% for each, it takes
    # the end of any long function to be seldom reached, and inlines nothing there.
    "--param=builtin-expect-probability=100",
    "--param=max-inline-insns-auto=30",
    # Nobody reads warnings on generated code, and this one takes minutes on a file so long.
    "-w",
    "-Wno-misleading-indentation",
)
INLINED = """#include <Python.h>
static inline PyObject *CPyList_GetItem(PyObject *, size_t) __attribute__((always_inline));
"""
LIBRARY = "arena_compiled"


def main(target: str, files: list[str]) -> None:
    cores, compiler = os.cpu_count() or 1, _compiler_version()
    library, *stubs = mypycify([*MYPY_FLAGS, *files], group_name=LIBRARY, debug_level="0")
    if "Free Software Foundation" in compiler:
        # The library is one C file. -flto lets every core work on it, and loses no inlining.
        flags = [*GCC_FLAGS, f"-flto={cores}"]
        header = _write_header(Path(library.sources[0]))
        library.extra_compile_args = [*library.extra_compile_args, *flags, "-include", str(header)]
        library.extra_link_args = flags
        for stub in stubs:
            stub.extra_compile_args = ["-O0", "-g0"]
    arguments = ["--quiet", "build_ext", "--build-lib", target, "--parallel", str(cores)]
    setup(name=LIBRARY, packages=[], ext_modules=[library, *stubs], script_args=arguments)


def _write_header(source: Path) -> Path:
    """Write a header that inlines list indexing, and does not optimise what runs once, at import.

    That is a fifth of the code, in the longest functions.
    """
    once = re.findall(
        r"^(\w+ (?:\w+___top_level__|CPyGlobalsInit)\(void\))", source.read_text("utf-8"), re.M
    )
    header = source.with_name("optimising.h")
    unoptimised = [f'{each} __attribute__((optimize("O0")));\n' for each in once]
    header.write_text(INLINED + "".join(unoptimised))
    return header


def _compiler_version() -> str:
    """Return what the C compiler says of itself. Exit if it or Python's headers are missing."""
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit("Compiling needs Python's headers. On Debian: apt install python3-dev")
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC")
    if not compiler:  # on Windows, where setuptools finds one
        return ""
    said = subprocess.run(f"{compiler} --version", shell=True, capture_output=True, text=True)
    if said.returncode:
        sys.exit(
            f"Compiling needs a C compiler, and `{compiler}` does not run. Install it or set CC."
        )
    return said.stdout


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])

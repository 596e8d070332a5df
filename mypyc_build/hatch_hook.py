"""Adds the compiled modules to a wheel, which then suits one platform and version of Python."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.append(str(Path(__file__).parents[1]))  # hatchling loads this file by its path
from mypyc_build.compiler import CompileError, compile_copy, copy_source


class CompileHook(BuildHookInterface):  # type: ignore[misc]
    """Compiles in a temporary folder, so that the source tree is left as it was."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        if version == "editable":
            self.app.abort("An editable install cannot be compiled. Run `make fast` in it.")
        work, built = Path(self._folder.name), Path(self._folder.name, "built")
        copy_source(work)
        try:
            compile_copy(work, built)
        except CompileError as error:
            self.app.abort(str(error))
        for file in built.rglob("*"):
            if file.is_file():
                build_data["force_include"][str(file)] = file.relative_to(built).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()

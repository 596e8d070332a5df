"""Which file an import gets, in a tiny tree whose compiled files are empty and are never loaded."""

import json
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES

import pytest

from arena import builds
from tests.bots.isolated.helpers import write

SUFFIX = EXTENSION_SUFFIXES[0]
SOURCE, BESIDE = "arena/engine/table.py", f"arena/engine/table{SUFFIX}"
LIBRARY = f"build/compiled/arena_compiled__mypyc{SUFFIX}"
WHERE = "import importlib.util as u, os; print(os.path.relpath(u.find_spec(NAME).origin))"


@pytest.fixture
def installed(tmp_path):
    start = "from arena.builds import choose_build\nchoose_build()"
    write(tmp_path, {"arena/__init__.py": start, "arena/engine/__init__.py": "", SOURCE: "A = 1"})
    shutil.copy(builds.__file__, tmp_path / "arena")
    return tmp_path


@pytest.fixture
def checkout(installed):
    (installed / "mypyc_build").mkdir()
    return installed


@pytest.fixture
def built(checkout):
    manifest = json.dumps({SOURCE: builds.digest_of(checkout / SOURCE)})
    files = {f"build/compiled/{builds.MANIFEST}": manifest, f"build/compiled/{BESIDE}": ""}
    write(checkout, files | {LIBRARY: ""})
    return checkout


def found(folder, then="", **env):
    """The file that the engine's table comes from, and what was said about it."""
    code = WHERE.replace("NAME", "'arena.engine.table'") + then
    command = [sys.executable, "-B", "-S", "-c", code]
    ran = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=True)
    return ran.stdout.strip(), ran.stderr


def test_a_checkout_runs_its_source_until_it_is_built(checkout):
    assert found(checkout) == (SOURCE, "")


def test_a_checkout_runs_its_build_unless_asked_not_to(built):
    assert found(built) == found(built, ARENA_PLAIN="0") == (f"build/compiled/{BESIDE}", "")
    assert found(built, ARENA_PLAIN="1") == (SOURCE, "")


def test_an_edit_is_never_hidden(built):
    write(built, {SOURCE: "A = 2"})
    file, said = found(built)
    assert file == SOURCE
    assert f"{SOURCE} has changed since `make fast`. Running the source" in said


def test_workers_do_not_say_it_again(built):
    write(built, {SOURCE: "A = 2"})
    worker = "; import subprocess as s, sys; s.check_call([sys.executable, '-Sc', 'import arena'])"
    assert found(built, worker)[1].count("has changed") == 1


def test_a_build_for_another_python_is_not_used(built):
    (built / LIBRARY).rename(built / "build/compiled/arena_compiled__mypyc.cpython-39.so")
    file, said = found(built)
    assert file == SOURCE
    assert "another version of Python" in said


def test_files_that_release_1_compiled_in_place_are_passed_over(checkout):
    write(checkout, {BESIDE: ""})
    file, said = found(checkout)
    assert file == SOURCE
    assert "from an earlier `make fast`" in said


def test_a_wheel_runs_its_compiled_files_unless_asked_not_to(installed):
    write(installed, {BESIDE: ""})
    assert found(installed) == (BESIDE, "")
    assert found(installed, ARENA_PLAIN="1") == (SOURCE, "")

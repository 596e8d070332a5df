"""The standard set, and a way to grade new answers with few rollouts."""

from functools import partial

import pytest

from arena.exam.grader import Grader
from arena.exam.positions import PositionSet
from benchmarks.exam.standard_set import standard_grader


@pytest.fixture(scope="session")
def standard():
    return PositionSet.read()


@pytest.fixture(scope="session")
def grader():
    return standard_grader()


@pytest.fixture
def quick(standard, monkeypatch, tmp_path):
    """Makes the command roll a new answer out twice, in a working folder of its own."""
    recipe = standard.recipe.model_copy(update={"rollouts": 2})
    monkeypatch.setattr(PositionSet, "read", lambda: standard.model_copy(update={"recipe": recipe}))
    monkeypatch.setattr("arena.cli.exam_run.Grader", partial(Grader, rollouts=2))
    monkeypatch.chdir(tmp_path)

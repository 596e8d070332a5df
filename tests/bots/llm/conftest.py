"""Fixtures for the tests that start imitated providers of their own."""

import pytest


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setenv("ARENA_LLM_PATIENCE", "2")

"""The pauses between retries, on a clock that only they move."""

from types import SimpleNamespace

import pytest

from bots.runtime.backoff import retry

pytestmark = pytest.mark.anyio


@pytest.fixture
def pauses(monkeypatch):
    made = []

    async def sleep(seconds):
        made.append(float(seconds))

    monkeypatch.setattr("bots.runtime.backoff.anyio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr("tenacity.time", SimpleNamespace(monotonic=lambda: sum(made)))
    return made


async def retried(errors, patience=1000, **more):
    async def call():
        if errors:
            raise errors.pop(0)
        return "done"

    def is_transient(error):
        return isinstance(error, OSError)

    return await retry(call, is_transient, first=1, longest=8, patience=patience, **more)


async def test_pauses_double_to_the_longest_and_half_of_each_is_random(pauses):
    assert await retried([OSError() for _ in range(40)]) == "done"
    for pause, most in zip(pauses, [1, 2, 4, *[8] * 37], strict=True):
        assert most / 2 <= pause <= most
    assert len(set(pauses)) == 40


@pytest.mark.parametrize("before", [0, 2])
async def test_another_error_is_raised_at_once(pauses, before):
    with pytest.raises(KeyError):
        await retried([*[OSError()] * before, KeyError()])
    assert len(pauses) == before


@pytest.mark.parametrize("patience", [0, 20])
async def test_the_last_try_comes_as_patience_runs_out(pauses, patience):
    with pytest.raises(OSError) as raised:
        await retried([OSError(number) for number in range(40)], patience)
    assert sum(pauses) == pytest.approx(patience)
    assert raised.value.args == (len(pauses),)


async def test_retry_after_is_kept_to_unless_it_is_beyond_patience(pauses):
    with pytest.raises(OSError, match="71"):
        await retried([OSError(30), OSError(71)], 100, retry_after=lambda error: error.args[0])
    assert pauses == [30]

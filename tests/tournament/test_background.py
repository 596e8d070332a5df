import asyncio
import threading
import time

import pytest

from arena.tournament.hosting.background import in_background


@pytest.mark.anyio
async def test_slow_work_runs_off_the_event_loop_and_one_piece_at_a_time():
    busy = threading.Lock()

    def work():
        assert busy.acquire(blocking=False), "another piece is running"
        time.sleep(0.01)
        busy.release()
        return threading.current_thread()

    threads = await asyncio.gather(*(in_background(work) for _ in range(4)))
    assert threading.current_thread() not in threads

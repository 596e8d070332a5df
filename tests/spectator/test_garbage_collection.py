import gc
import subprocess
import sys

from spectator.runtime.garbage_collection import YOUNG_IN_A_SERVER, short_collections

CHURN = """
import gc, sys
from spectator.runtime.garbage_collection import FullCollectionLimiter

now = 0.0

def churn(cyclic, seconds):
    global now
    before, waits = gc.get_stats()[2]["collections"], []
    most = 0
    for number in range(600_000):
        now += seconds / 600_000
        waits.append(wait := [])
        wait.append(wait if cyclic else None)
        if len(waits) == 10_000:
            most = max(most, sys.getallocatedblocks())
            waits.clear()
    return gc.get_stats()[2]["collections"] - before, most

ballast = [[] for _ in range(100_000)]
gc.collect()
start = sys.getallocatedblocks()
gc.callbacks.append(FullCollectionLimiter(lambda: now))
print(churn(False, 3600)[0], churn(True, 3600)[1] / start, churn(True, 10)[0])
"""


def test_real_garbage_is_freed_but_neither_churn_nor_a_burst_stops_the_server():
    churned, growth, burst = subprocess.check_output([sys.executable, "-c", CHURN]).split()
    assert int(churned) == 0
    assert float(growth) < 2  # uncollected, it would be 9
    assert int(burst) <= 1


def test_a_server_collects_often_and_leaves_the_collector_as_it_was():
    before = gc.get_threshold(), list(gc.callbacks)
    with short_collections():
        assert gc.get_threshold()[0] == YOUNG_IN_A_SERVER
    assert (gc.get_threshold(), gc.callbacks) == before

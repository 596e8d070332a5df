"""The benchmark's sums, beside a peer that only prints what it would have taken."""

import sys

import pytest

from benchmarks.speed.side_by_side import Peer, PeerError, report


def peer_that_prints(folder, expression):
    (folder / "peer.py").write_text(f"import sys; n = int(sys.argv[2]); print({expression})")
    return Peer(f"{sys.executable} -S {folder / 'peer.py'}", warm_up_seconds=2)


def test_a_peer_is_not_charged_for_warming_up(tmp_path):
    timing = """'{"rolls": %d, "cpu_seconds": %f}' % (300 * n, 0.9 + 0.02 * n)"""
    rates = peer_that_prints(tmp_path, timing).rates("classic")
    assert rates["peer with its warm-up"] < rates["peer"] == pytest.approx(300 / 0.02)


@pytest.mark.parametrize(
    ("expression", "said"),
    [("'300 rolls'", "must end with a line of JSON"), ("1 / 0", "Cannot run")],
)
def test_a_peer_that_says_something_else_is_refused(tmp_path, expression, said):
    with pytest.raises(PeerError, match=said):
        peer_that_prints(tmp_path, expression)


def test_a_ratio_is_taken_within_each_round():
    ours, peer = [10, 20, 90], [10, 40, 30]
    rates = {(game, "plain"): ours for game in ("classic", "mortgage", "ultimate")}
    lines = report(rates | {("classic", "peer"): peer, ("ultimate", "peer"): ours}).splitlines()
    assert "| `classic` | 20 (10 to 90) | 30 (10 to 40) |" in lines
    assert "| `classic` to the peer | 1.00 (0.50 to 3.00) |" in lines


def test_the_peer_with_its_warm_up_has_ratios_of_its_own():
    rates = {(game, "plain"): [20.0] for game in ("classic", "mortgage", "ultimate")}
    for game in ("classic", "ultimate"):
        rates |= {(game, "peer"): [40.0], (game, "peer with its warm-up"): [10.0]}
    lines = report(rates).splitlines()
    assert "| `ultimate` to the peer | 0.50 |" in lines
    assert "| `ultimate` to the peer with its warm-up | 2.00 |" in lines

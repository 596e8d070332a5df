from copy import deepcopy

from hypothesis import given, settings
from hypothesis import strategies as st

from arena.records.changes import apply_changes, changes_between

keys = st.sampled_from("abc")
values = st.recursive(
    st.none() | st.integers(2, 4) | keys,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner),
    max_leaves=8,
)
states = st.dictionaries(keys, values)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(states, states)
def test_changes_turn_one_state_into_the_other_and_touch_neither(old, new):
    untouched = deepcopy((old, new))
    assert apply_changes(old, changes_between(old, new)) == new
    assert (old, new) == untouched


def test_only_what_differs_is_listed():
    old = {"players": [{"cash": 1, "at": "go"}, {"cash": 2}], "dice": [1, 2], "auction": {}}
    new = {"players": [{"cash": 5, "at": "go"}, {"cash": 2}], "dice": [1, 3]}
    expected = [[["players", 0, "cash"], 5], [["dice"], [1, 3]], [["auction"]]]
    assert changes_between(old, new) == expected

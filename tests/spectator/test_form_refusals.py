"""A refused value comes back with its field and its range, as data for a form."""

import pytest

TWO = {"entrants": ["hoarder", "random"], "table_size": 2}


@pytest.mark.parametrize(
    ("path", "body", "field", "span"),
    [
        ("rooms", {"options": {"loan_rates": {"10": "much"}}}, ["loan_rates", "10"], (0, 25)),
        ("rooms", {"options": {"round_limit": -1}}, ["round_limit"], (0, 10_000)),
        ("rooms", {"options": {"pace": 21}}, ["pace"], (0, 20)),
        ("tournaments", TWO | {"options": {"loan_rates": {"5": 26}}}, ["loan_rates", "5"], (0, 25)),
        ("tournaments", TWO | {"options": {"round_limit": "x"}}, ["round_limit"], (1, 200)),
        ("tournaments", TWO | {"deals": 201}, ["deals"], (1, 200)),
        ("tournaments", {"entrants": []}, ["entrants"], (2, 16)),
    ],
)
def test_a_refusal_names_its_field_and_range(server, path, body, field, span):
    response = server.host().request("POST", f"/api/{path}", {"name": "Friday"} | body)
    assert (response.status_code, response.json()["error"]) == (400, "bad_payload")
    told = response.json()["for_people"]
    assert told["field"] == field
    assert (told["facts"]["min"], told["facts"]["max"]) == span
    assert f"{span[1]:,}" in told["cause"]


def test_changed_options_are_refused_alike_and_suggest_nothing_out_of_range(server):
    host = server.host()
    body = {"options": {"loan_rates": {"5": "much"}}}
    refused = host.request("PATCH", f"/api/rooms/{host.room()['id']}", body).json()
    assert refused["for_people"]["field"] == ["loan_rates", "5"]
    assert refused["message"].endswith("Send one from 0 to 25.")

"""A route that accepts a field and has no use for it says so."""


def test_a_tournaments_routes_warn_of_what_they_ignore(server):
    host = server.host()
    plan = {"entrants": ["hoarder", "landlord"], "deals": 1, "pace": 20}
    started = host.post("/api/tournaments", plan | {"options": {"pace": 10}})
    assert "options.pace" in started["warning"]
    path = f"/api/tournaments/{started['id']}"
    assert "warning" not in host.post(f"{path}/stop", {})
    deleted = host.delete(path, {"keep_records": True})
    assert deleted["ok"] and "takes none" in deleted["warning"]


def test_signing_out_warns_of_a_body_and_still_clears_the_cookie(server):
    response = server.host().request("POST", "/api/sign-out", {"everywhere": True})
    assert "takes none" in response.json()["warning"]
    assert "set-cookie" in response.headers

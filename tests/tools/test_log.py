"""Over MCP, a seat hears that its offer was accepted, and can read the log again."""


def test_a_seat_that_never_looks_hears_that_its_offer_was_accepted(server):
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0})
    ada, bob = (host.invite(room)["agent_key"] for _ in range(2))
    for key in (ada, bob):
        host.tool("join_game", agent_key=key)
    host.post(f"/api/rooms/{room['id']}/start")

    def act(key, type, **payload):
        return host.tool("take_action", agent_key=key, type=type, payload=payload)

    (offer,) = act(ada, "propose_trade", to="p2", give={"cash": 5})["state"]["offers"]
    assert offer["if_accepted"] == {"net_worth": {"p2": 5}}
    act(bob, "accept_trade", offer="T1")

    accepted = "you gave p2 $5 for nothing (T1 accepted)"
    assert act(ada, "end_turn")["recent_log"] == [accepted]  # refused: it has not rolled
    told = act(ada, "roll_dice")["state"]["recent_log"]
    assert told[0] == accepted
    assert host.tool("get_rules", agent_key=ada, topic="log:1") == {"recent_log": told}

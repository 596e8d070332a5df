"""The routes that start a tournament from the browser, control it, and follow it by its link."""

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.rooms.api.watcher import long_answers
from arena.tools.invites import entrant_invite
from arena.tournament.config.browser_request import LIMITS
from arena.tournament.formats.registry import FORMATS, find_format
from arena.tournament.hosting.hosted import HostedTournament, game_json
from arena.tournament.hosting.manager import TournamentManager
from arena.tournament.hosting.stored import record_pieces
from arena.tournament.outcomes import Outcome
from spectator.http.authentication import caller_of, signed_in
from spectator.http.bodies import query_count, read_object
from spectator.http.long_answers import long_answer
from spectator.http.rate_limits import address_of
from spectator.http.responses import answer
from spectator.http.services import base_url, mcp_url, services
from spectator.http.unused_fields import takes_no_body, warned

GAMES_PER_PAGE = 50
MAX_GAMES_PER_PAGE = 400
DOWNLOADS = ("report.html", "results.json", "games.csv")


async def start(request: Request) -> Response:
    caller = await signed_in(request)
    body = await read_object(request)
    services(request).rates.spend("create", str(caller.account))
    response = await _tournament_response(request, await _manager(request).start(caller, body))
    pace = body.get("pace")
    if pace is not None and (body.get("options") or {}).get("pace") not in (None, pace):
        return warned(response, "Ignored: options.pace, as pace was given too.")
    return response


async def list_own(request: Request) -> Response:
    caller = await caller_of(request)
    own = await _manager(request).list_for(caller) if caller.account else []
    shown = {"id", "name", "status", "game", "games", "games_planned", "created"}
    rows = [each.model_dump(include=shown) | {"url": _url(request, each.id)} for each in own]
    formats = [_format_json(name) for name in FORMATS if find_format(name).in_browser]
    return answer({"tournaments": rows, "limits": LIMITS, "formats": formats})


async def describe(request: Request) -> Response:
    return await _tournament_response(request, await _hosted(request))


async def games(request: Request) -> Response:
    hosted = await _hosted(request)
    offset = query_count(request, "offset", 0)
    limit = min(query_count(request, "limit", GAMES_PER_PAGE), MAX_GAMES_PER_PAGE)
    newest = list(reversed(hosted.folder.outcomes.values()))
    page = [game_json(g) | _links(request, hosted, g) for g in newest[offset : offset + limit]]
    return answer({"total": len(newest), "games": page})


async def record(request: Request) -> Response:
    services(request).rates.spend("whole_game", address_of(request.scope))
    hosted = await _hosted(request)
    game = hosted.folder.outcomes.get(request.path_params["game"])
    if game is None or hosted.withholds(game):
        _require_ended(hosted)
    if game is None or hosted.why_no_record(game):
        raise ActionError("not_found", "This tournament has no record of that game.")
    download = {"content-disposition": f'attachment; filename="{game.match.id}.jsonl"'}
    if game.record is None:
        pieces = long_answers.record(await services(request).rooms.get(hosted.room_id(game)))
    else:
        pieces = record_pieces(hosted.folder.path / game.record)
    return await long_answer(services(request), pieces, "application/x-ndjson", download)


async def download(request: Request) -> Response:
    name = request.url.path.rpartition("/")[2]
    return FileResponse(_require_ended(await _hosted(request)).folder.path / name, filename=name)


async def stop(request: Request) -> Response:
    await _manager(request).stop(await signed_in(request), request.path_params["tournament"])
    return await describe(request)


async def resume(request: Request) -> Response:
    await _manager(request).resume(await signed_in(request), request.path_params["tournament"])
    return await describe(request)


async def delete(request: Request) -> Response:
    await _manager(request).delete(await signed_in(request), request.path_params["tournament"])
    return answer({"ok": True})


async def invite_entrant(request: Request) -> Response:
    caller, named = await signed_in(request), request.path_params
    hosted, key = await _manager(request).invite(caller, named["tournament"], named["name"])
    text = entrant_invite(key, mcp_url(request), hosted.hosting.name)
    return answer({"entrant_key": key, "text": text})


async def revoke_entrant(request: Request) -> Response:
    caller, named = await signed_in(request), request.path_params
    await _manager(request).revoke(caller, named["tournament"], named["name"])
    return await describe(request)


async def _tournament_response(request: Request, hosted: HostedTournament) -> Response:
    caller, key = await caller_of(request), hosted.hosting.id
    is_host = caller.account == hosted.hosting.host
    results = await hosted.results()
    # A fault's text may quote the entrant's own code or reasoning.
    entrants = [row if is_host else row | {"last_fault": None} for row in results["entrants"]]
    running = [
        game | {"watch_url": f"{base_url(request)}/rooms/{game['room']}"}
        for game in hosted.running_games()
    ]
    return answer(
        results
        | {"id": key, "url": _url(request, key), "entrants": entrants, "running": running}
        | {"is_host": is_host, "can_control": is_host and not hosted.from_command_line}
        | {"waiting_for": hosted.waiting_for(), "live_url": f"{_url(request, key)}/live"}
        | ({"remotes": hosted.describe_remotes()} if is_host else {})
    )


def _format_json(name: str) -> Json:
    found = find_format(name)
    return {"name": name, "label": found.label, "description": found.description}


def _links(request: Request, hosted: HostedTournament, game: Outcome) -> Json:
    if why := hosted.why_no_record(game):
        return {"watch_url": None, "replay_url": None, "why_no_replay": why}
    room = f"{base_url(request)}/rooms/{hosted.room_id(game)}"
    return {"watch_url": room, "replay_url": f"{room}/replay"}


def _require_ended(hosted: HostedTournament) -> HostedTournament:
    if not hosted.ended:
        raise ActionError("withheld", "Seeds and records are kept until the tournament ends.")
    return hosted


def _url(request: Request, key: str) -> str:
    return f"{base_url(request)}/tournaments/{key}"


def _manager(request: Request) -> TournamentManager:
    manager: TournamentManager = request.app.state.manager
    return manager


async def _hosted(request: Request) -> HostedTournament:
    return await _manager(request).get(request.path_params["tournament"])


_ONE = "/api/tournaments/{tournament}"
routes = [
    Route("/api/tournaments", list_own),
    Route("/api/tournaments", start, methods=["POST"]),
    Route(_ONE, describe),
    Route(_ONE, takes_no_body(delete), methods=["DELETE"]),
    Route(f"{_ONE}/stop", takes_no_body(stop), methods=["POST"]),
    Route(f"{_ONE}/resume", takes_no_body(resume), methods=["POST"]),
    Route(f"{_ONE}/games", games),
    Route(_ONE + "/games/{game}/record", record),
    Route(_ONE + "/entrants/{name:path}/key", takes_no_body(invite_entrant), methods=["POST"]),
    Route(_ONE + "/entrants/{name:path}/key", takes_no_body(revoke_entrant), methods=["DELETE"]),
    *(Route(f"{_ONE}/{name}", download) for name in DOWNLOADS),
]

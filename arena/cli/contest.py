"""What commands that play into a folder share: checks, workers, invites, progress and Ctrl-C."""

import asyncio
import shlex
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    ExitStack,
    asynccontextmanager,
    contextmanager,
    redirect_stdout,
)
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import typer
from anyio.lowlevel import checkpoint
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from arena.cli.flags.common import INTERRUPTED
from arena.cli.output.compile_hint import CompileHint
from arena.cli.output.terminal import PlainConsole
from arena.cli.reviewer import review_game
from arena.cli.serving import load_settings, open_roster
from arena.engine.errors import ArenaError
from arena.engine.text import plural
from arena.players.prices import TABLE, cost_text, rates_text
from arena.players.pricing import find_pricing
from arena.players.usage import SeatUsage
from arena.rooms.registry import Rooms
from arena.tools.invites import entrant_invite
from arena.tournament.config.local_setup import PlayerLoader, check_providers, read_setup
from arena.tournament.config.tournament_file import PlanSource
from arena.tournament.hosting.watch_link import WatchLink, read_watch_link, save_watch_link
from arena.tournament.plan import Plan, Setup
from arena.tournament.running.budget import spent_usd
from arena.tournament.running.context import RunContext
from arena.tournament.running.runner import TournamentRunner
from arena.tournament.running.workers import open_workers
from arena.tournament.storage.folder import HEADER_FILE, open_folder, read_to_resume
from arena.tournament.storage.header import ENDED_BY_TEST, kind_of, read_header
from bots.loading import (
    check_player,
    load_failure,
    make_player,
    make_without_key,
    own_code,
    player_revision,
)
from spectator.runtime.process import catching_signals, until_set

if TYPE_CHECKING:
    from spectator.server import Server

PLAYER_LOADER = PlayerLoader(make_player, check_player, own_code, player_revision)
TABLES_AT_ONCE = 4  # of games that mostly wait for a model
LINGER_SECONDS = 30
NOT_PASSED = 3  # the exit status when a player fails what was asked of it

notices = PlainConsole(stderr=True, soft_wrap=True)


@dataclass(frozen=True, slots=True)
class ServerFlags:
    """The flags of `serve`, for a contest that needs a server."""

    host: str | None
    port: int | None
    db: str | None
    public_url: str | None


@dataclass(frozen=True, slots=True)
class Contest:
    """A folder of games that are ready to play, with its server if it needs one."""

    runner: TournamentRunner
    server: "Server | None"
    stop: asyncio.Event  # set by Ctrl-C or SIGTERM where there is no server to catch them

    async def play(self, work: Callable[[], Awaitable[None]]) -> None:
        """Run the work until it is done, or Ctrl-C or SIGTERM cuts it short."""
        with redirect_stdout(sys.stderr):  # whatever a bot prints, --json stays JSON
            await (self.server.until_stopped(work) if self.server else until_set(self.stop, work))

    def invite(
        self, new_keys: bool, word_invite: Callable[[str, str, str], str] = entrant_invite
    ) -> None:
        """Print each remote entrant's invite, or say what became of the key that it has."""
        remote_entrants = self.runner.remote_entrants
        for name in remote_entrants.names:
            assert self.server is not None
            if new_keys or not remote_entrants.is_invited(name):
                text = word_invite(
                    remote_entrants.invite(name), self.server.mcp_url, self.runner.plan.name
                )
                notices.print(f"The invite for {name}, shown only now:\n\n{text}\n")
            elif remote_entrants.is_revoked(name):
                notices.print(
                    f"{name}'s key is revoked, so it forfeits. --new-keys invites it anew."
                )
            else:
                notices.print(f"{name}'s key still works, at {self.server.mcp_url}.")
        if expected := list(filter(remote_entrants.is_expected, remote_entrants.names)):
            notices.print(f"Waiting for {' and '.join(expected)} to call join_game.")

    def announce_earlier_games(self, is_settled: bool = False) -> None:
        """Say that the folder's games will count, since not every change to a player shows."""
        if games := len(self.runner.folder.outcomes):
            notices.print(
                f"{'Nothing to play' if is_settled else 'Resuming'}: the folder has "
                f"{plural(games, 'game')}. If a player's data files or a remote agent have changed "
                "since then, choose a new folder."
            )

    async def dismiss_remotes(self) -> None:
        """Give the remote entrants time to hear that they have no more games."""
        await self.play(lambda: self.runner.remote_entrants.close(LINGER_SECONDS))

    @contextmanager
    def progress(
        self, total: int | None, label: Callable[[], str], unit: str = "games"
    ) -> Iterator[None]:
        """Show progress: a bar in a terminal, and a line now and then in a log."""
        runner, outcomes = self.runner, self.runner.folder.outcomes
        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
        bar = Progress(
            *columns, TimeElapsedColumn(), console=notices, transient=True, redirect_stdout=False
        )
        task = bar.add_task(label(), total=total, completed=len(outcomes))
        every = max(1, (total - len(outcomes) if total else 500) // 10)

        named, labels = set[str](), runner.plan.labels
        hint = CompileHint(notices.print)

        def show() -> None:
            hint.after_game()
            for seat in next(reversed(outcomes.values())).finishes:
                if seat.tally.process_failure and seat.name not in named:
                    named.add(seat.name)
                    notices.print(
                        f"{labels[seat.name]} has forfeited moves. {seat.tally.process_failure}"
                    )
            spent = runner.folder.spent_usd if runner.plan.names_of("llm") else 0
            text = label() + (f", {cost_text(spent)} spent" if spent else "")
            planned = runner.folder.games_planned if runner.plan.is_leaderboard else total
            bar.update(task, total=planned, completed=len(outcomes), description=text)
            if not notices.is_terminal and len(outcomes) % every == 0:
                notices.print(f"{text}: {len(outcomes)}{f' of {planned}' if total else ''} {unit}")

        runner.on_game = show
        with ExitStack() as stack:
            if notices.is_terminal:
                stack.enter_context(bar)
            yield


def load_setup(source: PlanSource, to_estimate: bool = False) -> Setup:
    """Check what the host asked for, and load its game and its bots. An estimate needs no key."""
    loader = replace(PLAYER_LOADER, make=make_without_key) if to_estimate else PLAYER_LOADER
    with redirect_stdout(sys.stderr):  # a bot's file may print as it loads
        setup = read_setup(source, loader)
    for entrant in setup.plan.active:
        if entrant.file and (failure := load_failure(setup.factories[entrant.name]())):
            notices.print(f"{entrant.name} forfeits every move. {failure}")
    return setup


@asynccontextmanager
async def open_contest(
    source: PlanSource,
    setup: Setup,
    out: Path,
    server_flags: ServerFlags,
    *,
    jobs: int | None,
    cluster: str | None = None,
    watch: bool = False,
    compress: bool = False,
    extend: bool = False,
) -> AsyncIterator[Contest]:
    """Open the workers, the folder and, if one is needed, a server.

    Everything that can be refused is tried here, before any game.
    """
    plan, server, host, stop = setup.plan, None, None, asyncio.Event()
    checks = await _check_providers(source, setup, out, extend)
    async with AsyncExitStack() as stack:
        link = WatchLink()
        workers = await stack.enter_async_context(open_workers(jobs, cluster, notices.print))
        if watch or plan.names_of("remote"):
            link = read_watch_link(out)
            server = await stack.enter_async_context(await _serving(server_flags, link.port))
            rooms, host = server.rooms, (await server.local_host()).account
        else:
            rooms = await stack.enter_async_context(Rooms())
            # Until the end, so that no signal keeps the results from being written.
            stack.enter_context(catching_signals(stop.set))
        await checkpoint()  # a signal that came earlier ends the run here, with no folder begun
        folder = stack.enter_context(open_folder(out, setup, extend))
        folder.add_checks(checks)
        if server:
            _keep_address(out, link, server)
        context = RunContext(workers, rooms, jobs or TABLES_AT_ONCE, link.id, host, watch, compress)
        runner = TournamentRunner(setup, folder, context)
        rooms.entrant_hooks.append(runner.remote_entrants.join)
        stack.callback(runner.remote_entrants.release_calls)
        yield Contest(runner, server, stop)


def dated_folder(parent: str) -> Path:
    """Return a folder that does not exist yet, named after this moment."""
    now = time.strftime("%Y-%m-%d-%H%M%S")
    folders = (Path(parent, f"{now}-{number}" if number > 1 else now) for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def resume_with_out(folder: Path, plan: Plan) -> str:
    """Say how to resume a command that would otherwise begin a new folder."""
    resume = f"To resume, run the same command with --out {shlex.quote(str(folder))}"
    if plan.budget_usd is not None:
        resume += " (--budget-usd counts what is already spent, so raise it if it is reached)"
    return resume


def go_on_with_out(folder: Path) -> str:
    """Say how to go on when a test's deals have run out."""
    return f"To go on, raise --max-deals and pass --out {shlex.quote(str(folder))}"


def exit_unless_ended(status: str, reason: str, how_to_resume: str) -> None:
    """Exit with a message and a non-zero status if the run was set aside or stopped."""
    if status == "set_aside":
        raise ArenaError(f"{reason} Unfinished games are set aside, not scored. {how_to_resume}")
    if status == "stopped":
        notices.print(f"Stopped, and no finished game is lost. {how_to_resume}")
        raise typer.Exit(INTERRUPTED)


async def _check_providers(
    source: PlanSource, setup: Setup, out: Path, extend: bool
) -> dict[str, SeatUsage]:
    """Try the models, unless the folder refuses the setup or has nothing left to play."""
    known, spent = list[str](), 0.0
    if (out / HEADER_FILE).exists():
        known, folder = read_header(out).plan.names, read_to_resume(out, setup, extend)
        if (
            kind_of(folder.plan) not in ENDED_BY_TEST
            and len(folder.outcomes) >= folder.games_planned
        ):
            return {}
        spent = spent_usd(folder)
    checks = await check_providers(source, setup.plan, PLAYER_LOADER, known, spent)
    _announce_prices(setup.plan)
    return checks


def _announce_prices(plan: Plan) -> None:
    """Show each price that the host did not give, before any game is paid for at it."""
    for model in plan.active:
        if model.is_llm and model.price is None and (pricing := find_pricing(model)):
            notices.print(f"{model.name}'s price is from {TABLE}: {rates_text(pricing.rates())}.")


def _keep_address(folder: Path, link: WatchLink, server: "Server") -> None:
    port = server.listener.port
    if link.port not in (None, port):
        notices.print(f"The last run was on port {link.port}. Links and agents now need {port}.")
    save_watch_link(folder, WatchLink(id=link.id, port=port))


async def _serving(
    server_flags: ServerFlags, last_port: int | None
) -> AbstractAsyncContextManager["Server"]:
    """Serve on the port that the host names, or else on the last run's if that is free."""
    from spectator.server import serving
    from spectator.settings import IN_MEMORY

    # The folder holds all that must last, so a database is needed only if one is asked for.
    database = server_flags.db or IN_MEMORY
    settings = load_settings(
        server_flags.host, server_flags.port, database, server_flags.public_url
    )
    is_named = "arena_port" in settings.model_fields_set and settings.arena_port != 0
    goes_back = last_port is not None and not is_named
    if goes_back:
        settings = settings.model_copy(update={"arena_port": last_port})
    return serving(settings, await open_roster(settings), goes_back, review_game)

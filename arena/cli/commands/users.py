"""`arena users`: list the accounts, or give one a new password."""

import sys
import time
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.flags.server import Db
from arena.cli.output.terminal import say
from arena.cli.serving import load_settings

if TYPE_CHECKING:
    from arena.accounts.sign_in import Accounts


def users(
    reset: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Ask for a new password for this account, and set it."),
    ] = None,
    db: Db = None,
) -> None:
    """List the accounts, or reset a password."""
    import anyio

    from arena.accounts.sign_in import Accounts
    from arena.store.database import Store

    with closing(Store(load_settings(db=db).database)) as store:
        accounts = Accounts(store)
        if reset is None:
            anyio.run(_list, accounts)
            return
        account = anyio.run(accounts.named, reset)
        anyio.run(accounts.reset_password, account, _ask_password())
        say(f"{account.username} has the new password, and is signed out everywhere.")


async def _list(accounts: "Accounts") -> None:
    everyone = await accounts.everyone()
    for account in everyone:
        say(f"{time.strftime('%Y-%m-%d', time.localtime(account.created))} {account.username}")
    if not everyone:
        say("There are no accounts in this database.")


def _ask_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("New password", hide_input=True, confirmation_prompt=True))


def register(app: typer.Typer) -> None:
    app.command()(users)

"""Accounts and their sign-ins. Passwords are kept as Argon2 hashes and tokens as SHA-256."""

import re
import time
import unicodedata
from functools import cache
from typing import Final

import anyio
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlmodel import Session, col, delete, select

from arena.accounts.tokens import digest, new_token
from arena.engine.errors import ActionError, ArenaError, bad_field, did_you_mean, quoted
from arena.store.database import Store
from arena.store.errors import ConflictError
from arena.store.tables import Account, SignIn

TOKEN_PREFIX: Final = "mbuser_"
SIGN_IN_SECONDS: Final = 30 * 24 * 3600
HOST_LINK_SECONDS: Final = 24 * 3600
MAX_USERNAME: Final = 40
MIN_PASSWORD: Final = 8
MAX_PASSWORD: Final = 1024

_USERNAME: Final = re.compile(r"[\w.@+-]+( [\w.@+-]+)*")
_MOST_PARTS: Final = 4  # characters that one accented letter can be typed as
_LOCAL_HOST: Final = "(local host)"  # no user name has brackets, so nobody can sign up as it
_HASHER: Final = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Accounts:
    """Creates accounts, and signs them in and out."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # A rush of sign-ins queues here, and leaves the games their threads and memory.
        self._hashing = anyio.CapacityLimiter(2)

    async def sign_up(self, username: str, password: str) -> tuple[Account, str]:
        """Create an account, and return it with a token that is signed in to it."""
        if not (username := _valid_username(username)):
            rule = f"1 to {MAX_USERNAME} letters, digits, single spaces or . _ - + @"
            raise bad_field(("username",), f"A user name is {rule}", f"Use {rule}")
        account = Account(
            username=username,
            username_key=username_key_of(username),
            password_hash=await self._hash(password),
        )

        def add(session: Session) -> str:
            session.add(account)
            session.flush()
            return _issue_token(session, account)

        try:
            return account, await self._store.transact(add)
        except ConflictError:
            raise ActionError(
                "name_taken",
                f"The user name {quoted(username)} is taken. Sign in, or pick another.",
            ) from None

    async def sign_in(self, username: str, password: str) -> tuple[Account, str]:
        """Return the account and a new token, or raise ActionError if the password is wrong."""
        account = await self._store.transact(
            lambda session: _find(session, username_key_of(username))
        )
        stored = account.password_hash if account else None
        right = await anyio.to_thread.run_sync(_matches, stored, password, limiter=self._hashing)
        if account is None or not right:
            raise ActionError("sign_in", "That user name and password do not match.")
        return account, await self._store.transact(lambda session: _issue_token(session, account))

    async def sign_out(self, token: str) -> None:
        gone = delete(SignIn).where(col(SignIn.token_hash) == digest(token))
        await self._store.transact(lambda session: session.exec(gone))

    async def by_token(self, token: str) -> Account | None:
        """Return the account that a token is signed in to, if it is still valid."""
        if not token.startswith(TOKEN_PREFIX):
            return None
        return await self._store.transact(
            lambda session: _account_by_token(session, token, one_time=False)
        )

    async def local_host(self) -> Account:
        """Return the account of whoever runs the command, which signs in only by one-time links."""

        def find_or_add(session: Session) -> Account:
            account = _find(session, _LOCAL_HOST) or Account(
                username=_LOCAL_HOST, username_key=_LOCAL_HOST, password_hash=None
            )
            session.add(account)
            return account

        return await self._store.transact(find_or_add)

    async def one_time_token(self, account: Account) -> str:
        """Return a token for a link, which `redeem` exchanges for a sign-in."""
        return await self._store.transact(
            lambda session: _issue_token(session, account, one_time=True)
        )

    async def redeem(self, one_time_token: str) -> str | None:
        """Exchange a one-time token for a lasting one. Return None if it is spent."""

        def exchange(session: Session) -> str | None:
            account = _account_by_token(session, one_time_token, one_time=True)
            spend = delete(SignIn).where(col(SignIn.token_hash) == digest(one_time_token))
            # Of two requests at once, only one deletes the row.
            return (
                _issue_token(session, account) if account and session.exec(spend).rowcount else None
            )

        return await self._store.transact(exchange)

    async def everyone(self) -> list[Account]:
        """Return the accounts that have a password, by name."""
        with_password = select(Account).where(col(Account.password_hash).is_not(None))
        in_order = with_password.order_by(col(Account.username_key))
        return await self._store.transact(lambda session: list(session.exec(in_order)))

    async def named(self, username: str) -> Account:
        """Return the account with that user name, or raise ArenaError."""
        accounts = {account.username_key: account for account in await self.everyone()}
        if username_key_of(username) not in accounts:
            names = [account.username for account in accounts.values()]
            raise ArenaError(
                f"There is no account {quoted(username)}. {did_you_mean(username, names)}"
            )
        return accounts[username_key_of(username)]

    async def reset_password(self, account: Account, password: str) -> None:
        """Set a new password, and sign the account out everywhere."""
        account.password_hash = await self._hash(password)

        def reset(session: Session) -> None:
            session.merge(account)
            session.exec(delete(SignIn).where(col(SignIn.account_id) == account.id))

        await self._store.transact(reset)

    async def _hash(self, password: str) -> str:
        if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
            rule = f"{MIN_PASSWORD} to {MAX_PASSWORD:,} characters."
            raise bad_field(("password",), f"A password has {rule}", f"Use {rule}")
        typed = unicodedata.normalize("NFKC", password)
        return await anyio.to_thread.run_sync(_HASHER.hash, typed, limiter=self._hashing)


def username_key_of(username: str) -> str:
    """Return the form in which user names are compared, or "" for one that is not valid."""
    return _valid_username(username).casefold()


def _valid_username(typed: str) -> str:
    """Return a user name in its normal form, or "" if it is not valid."""
    # Normalising takes time by the square of the length, so the length is checked first.
    if len(typed := typed.strip()) > _MOST_PARTS * MAX_USERNAME:
        return ""
    name = unicodedata.normalize("NFKC", typed).strip()
    return name if len(name) <= MAX_USERNAME and _USERNAME.fullmatch(name) else ""


def _matches(stored: str | None, password: str) -> bool:
    if len(password) > MAX_PASSWORD:
        return False
    try:
        # An unknown name costs as long as a wrong password.
        return _HASHER.verify(stored or _dummy_hash(), unicodedata.normalize("NFKC", password))
    except VerificationError:
        return False


@cache
def _dummy_hash() -> str:
    return _HASHER.hash(new_token())


def _find(session: Session, username_key: str) -> Account | None:
    return session.exec(select(Account).where(Account.username_key == username_key)).first()


def _account_by_token(session: Session, token: str, one_time: bool) -> Account | None:
    held = select(Account).where(
        Account.id == SignIn.account_id,
        SignIn.token_hash == digest(token),
        SignIn.one_time == one_time,
        SignIn.expires > time.time(),
    )
    return session.exec(held).first()


def _issue_token(session: Session, account: Account, one_time: bool = False) -> str:
    now = time.time()
    session.exec(
        delete(SignIn).where(col(SignIn.account_id) == account.id, col(SignIn.expires) < now)
    )
    token = new_token("mbhost_" if one_time else TOKEN_PREFIX)
    expires = now + (HOST_LINK_SECONDS if one_time else SIGN_IN_SECONDS)
    session.add(
        SignIn(token_hash=digest(token), account_id=account.id, one_time=one_time, expires=expires)
    )
    return token

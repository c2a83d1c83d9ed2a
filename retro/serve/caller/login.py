"""The log-in: a FOSSIL program that finds out who is calling, and asks if it has to."""

import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, NoReturn

from games.kit import rtc
from games.kit.ansi import COLUMNS
from games.kit.door import Colour
from games.kit.limits import LimitReached
from games.kit.names import MAX_NAME_LENGTH, appearance, clean_name
from hal import Machine
from retro.data import files, passwords
from retro.data.accounts import LONGEST_NAME, Account, Accounts
from retro.data.passwords import Hash
from retro.programs import catalogue
from retro.serve import boards
from retro.serve.caller.login_door import Allowance, LogInDoor
from retro.serve.messages import ANY_SECRET, Notice, ServerChannel
from retro.serve.plug import Claim
from retro.serve.settings import ServeSettings

PASSWORD_TRIES = 3
NAME_TRIES = 10
_PENALTY_SECONDS = 1.0


class Admitted(NamedTuple):
    name: str
    board: str = ""  # the trusted board that has sent them
    is_guest: bool = False


GUEST = Admitted("Guest", is_guest=True)


class _ChoseGuest(Exception):
    pass


def _choose_guest() -> NoReturn:
    raise _ChoseGuest


class LogIn:
    """One call's log-in. Its progress is kept here because `main` may be started again."""

    def __init__(
        self,
        settings: ServeSettings,
        server: ServerChannel,
        titles: Sequence[str],
        welcome: bytes = b"",
        claim: Claim | None = None,
    ) -> None:
        self._settings, self._server, self._welcome, self._claim = settings, server, welcome, claim
        self._accounts = Accounts(settings.data, catalogue.data_files(), settings.sysop)
        self.allowance = Allowance(settings.login_seconds, settings.minutes)
        self._wrong_passwords = self._names = 0
        self._admitted: Admitted | None = None
        self._heading = settings.board or " and ".join(
            filter(None, [", ".join(titles[:-1]), *titles[-1:]])
        )

    def main(self, pc: Machine) -> Admitted:
        """Raises `Quit` if the caller does not log in."""
        with LogInDoor(pc, self.allowance) as door:
            self._accounts.back_up_daily(today := rtc.today(pc))
            files.back_up_daily(self._settings.data, [boards.BOARDS_DAT], today, door.call.log)
            if self._claim:
                self._admitted = self._check(door, self._claim)
                self._claim = None
            if self._welcome:
                door.show(self._welcome)
                door.write("\n")
                if self._admitted:
                    door.pause()
            return self._admitted or self._ask(door)

    def _check(self, door: LogInDoor, claim: Claim) -> Admitted | None:
        """The caller's own password is tried first, so that using it is no guess at a secret."""
        if not passwords.is_acceptable(claim.password):
            return None
        if account := self._accounts.find(claim.name):
            with self._turn(door, account.name):
                if account.password.matches(claim.password):
                    return Admitted(account.name)
        if trusted := boards.trusted(self._settings.data):
            with self._turn(door, ANY_SECRET):
                if board := boards.owner_of(claim.password, trusted):
                    self._server.tell(Notice.VOUCHED_FOR, board)
                    return Admitted(claim.name, board)
        self._server.tell(Notice.REMARK, "sent no account's password and no board's secret")
        self._punish(door)
        door.say("\nThe name and password that came with your call are not known here.")
        return None

    def _ask(self, door: LogInDoor) -> Admitted:
        settings = self._settings
        if not self._welcome:
            door.colour(Colour.WHITE)
            door.write(f"\n{textwrap.fill(self._heading, COLUMNS)}\n")
        invitation = "" if settings.is_closed else " If you are new here, choose one."
        door.say(f"Give your name to log in.{invitation}")
        if settings.guests:
            door.say("Or press Tab to play as a guest, with no place in the standings.")
        while self._names < NAME_TRIES:
            door.prompt("\nName: ")
            try:
                with door.hot_key("tab", _choose_guest) if settings.guests else nullcontext():
                    name = door.read_line(LONGEST_NAME).strip()
            except _ChoseGuest:
                door.write("\n")
                return GUEST
            self._names += bool(name)
            if name and (account := self._admit(door, name)):
                return Admitted(account.name)
        raise LimitReached("Too many names were tried.")

    def _turn(self, door: LogInDoor, name: str) -> AbstractContextManager[None]:
        return self._server.turn(name, door.patience())

    def _punish(self, door: LogInDoor) -> None:
        self._wrong_passwords += 1
        door.sit(_PENALTY_SECONDS)
        if self._wrong_passwords >= PASSWORD_TRIES:
            raise LimitReached("Too many wrong passwords.")

    def _admit(self, door: LogInDoor, name: str) -> Account | None:
        if account := self._accounts.find(name):
            return account if self._knows_password(door, account) else None
        if self._settings.is_closed:
            door.say("There is no such account, and only the sysop can make one.")
        elif self._settings.bans(name):
            door.say("That name cannot be used here.")
        elif self._accounts.is_the_sysops(name):
            door.say("That name is the sysop's. Please choose another.")
        elif self._accounts.has_played(name):
            door.say("That name has played here before, but has no password.")
            door.say("If it is yours, ask the sysop to set one.")
        elif self._names_a_board(name):
            door.say("Such a name is kept for that board's own callers.")
        elif len(name) > MAX_NAME_LENGTH:
            door.say(f"A name has at most {MAX_NAME_LENGTH} characters.")
        elif clean_name(name) != name:  # It could pass for another name on the scoreboard.
            door.say(f"That name cannot be shown as it is. Try {clean_name(name)}.")
        elif self._accounts.has_lookalike(name):
            door.say("That name looks just like another player's. Please choose another.")
        else:
            return self._sign_up(door, name)
        return None

    def _names_a_board(self, name: str) -> bool:
        tags = (appearance(f"({board})") for board in boards.trusted(self._settings.data))
        return appearance(name).endswith(tuple(tags))

    def _knows_password(self, door: LogInDoor, account: Account) -> bool:
        # A wrong password is asked for again. At the name prompt, a retyped one would be echoed.
        while password := door.read_secret("Password: "):
            with self._turn(door, account.name):
                if account.password.matches(password):
                    return True
            self._punish(door)
            door.say("That is not the password. Enter alone goes back to the name.")
        return False

    def _sign_up(self, door: LogInDoor, name: str) -> Account | None:
        door.say(f"{name} is a new name. Enter alone goes back.")
        door.say("This line is not private: choose a password that you use nowhere else.")
        while password := door.read_secret("New password: "):
            if not passwords.is_acceptable(password):
                door.say(f"A password has {passwords.RULE}.")
            elif door.read_secret("Once more: ") != password:
                door.say("The two differ.")
            else:
                with self._turn(door, ""):
                    account = Account(name, Hash.of(password))
                if self._accounts.claim(account):
                    return account
                door.say("Someone else has just taken that name.")
                break
        return None

"""The log-in: a FOSSIL program that asks for a name and a password."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from games.kit import rtc
from games.kit.door import Colour, Door
from games.kit.door.terminal import BACKSPACE, ENTER
from games.kit.limits import LimitReached
from games.kit.names import MAX_NAME_LENGTH, clean_name
from hal import Machine
from retro.data import passwords
from retro.data.accounts import LONGEST_NAME, Account, Accounts
from retro.data.passwords import Hash

PASSWORD_TRIES = 3
NAME_TRIES = 10
_PENALTY_SECONDS = 1.0
_QUIET_SECONDS = 2.0

# It takes the name being tried and a way to wait. Inside its block, one password may be hashed.
Turn = Callable[[str, Callable[[float], object]], AbstractContextManager[None]]


class _LogInDoor(Door):
    def __init__(self, pc: Machine, seconds: float) -> None:
        super().__init__(pc)
        self._limits.set_deadline(seconds, "The log-in took too long.")

    def sit(self, seconds: float) -> None:
        """Wait, and let no key cut the wait short."""
        self._pc.wait(seconds)
        self._enforce_limits()

    def patience(self) -> Callable[[float], None]:
        """A way to wait for the server that tells the caller, once, if it is taking long."""
        say_at = self._pc.now + _QUIET_SECONDS

        def wait(seconds: float) -> None:
            nonlocal say_at
            self.sit(seconds)
            if self._pc.now >= say_at:
                say_at = math.inf
                self.say("Please wait; your password will be checked shortly.")

        return wait

    def say(self, text: str) -> None:
        self.colour(Colour.GREY)
        self.write(text + "\n")

    def prompt(self, text: str) -> None:
        self.colour(Colour.LIGHT_CYAN)
        self.write(text)
        self.colour(Colour.WHITE)

    def read_secret(self, prompt: str) -> str:
        """Read without any echo. A password that is too long is kept so, and is then refused."""
        self.prompt(prompt)
        secret = ""
        while (key := self.read_key()) != ENTER:
            if key == BACKSPACE:
                secret = secret[:-1]
            elif len(key) == 1 and key.isprintable() and len(secret) < 4 * passwords.LONGEST:
                secret += key
        self.write("\n")
        return secret


class LogIn:
    """One call's log-in. The tries are counted here because `main` may be started again."""

    def __init__(
        self, accounts: Accounts, seconds: float, turn: Turn, titles: Sequence[str]
    ) -> None:
        self._accounts, self._seconds, self._turn = accounts, seconds, turn
        self._wrong_passwords = self._names = 0
        self._heading = " and ".join(filter(None, [", ".join(titles[:-1]), titles[-1]]))

    def main(self, pc: Machine) -> str:
        """Return the caller's name, or raise `Quit` if they do not log in."""
        with _LogInDoor(pc, self._seconds) as door:
            self._accounts.back_up_daily(rtc.today(pc))
            door.colour(Colour.WHITE)
            door.write(f"\n{self._heading}\n")
            door.say("Give your name to log in. If you are new here, choose one.")
            while self._names < NAME_TRIES:
                door.prompt("\nName: ")
                name = door.read_line(LONGEST_NAME).strip()
                self._names += bool(name)
                if name and (account := self._admit(door, name)):
                    return account.name
            raise LimitReached("Too many names were tried.")

    def _admit(self, door: _LogInDoor, name: str) -> Account | None:
        if account := self._accounts.find(name):
            return account if self._knows_password(door, account) else None
        if self._accounts.has_played(name):
            door.say("That name has played here before, but has no password.")
            door.say("If it is yours, ask the sysop to set one.")
        elif len(name) > MAX_NAME_LENGTH:
            door.say(f"A name has at most {MAX_NAME_LENGTH} characters.")
        elif clean_name(name) != name:  # It could pass for another name on the scoreboard.
            door.say(f"That name cannot be shown as it is. Try {clean_name(name)}.")
        elif self._accounts.has_lookalike(name):
            door.say("That name looks just like another player's. Please choose another.")
        else:
            return self._sign_up(door, name)
        return None

    def _knows_password(self, door: _LogInDoor, account: Account) -> bool:
        # A wrong password is asked for again. At the name prompt, a retyped one would be echoed.
        while password := door.read_secret("Password: "):
            with self._turn(account.name, door.patience()):
                if account.password.matches(password):
                    return True
            self._wrong_passwords += 1
            door.sit(_PENALTY_SECONDS)
            if self._wrong_passwords >= PASSWORD_TRIES:
                raise LimitReached("Too many wrong passwords.")
            door.say("That is not the password. Enter alone goes back to the name.")
        return False

    def _sign_up(self, door: _LogInDoor, name: str) -> Account | None:
        door.say(f"{name} is a new name. Enter alone goes back.")
        door.say("This line is not private: choose a password that you use nowhere else.")
        while password := door.read_secret("New password: "):
            if not passwords.is_acceptable(password):
                door.say(f"A password has {passwords.RULE}.")
            elif door.read_secret("Once more: ") != password:
                door.say("The two differ.")
            else:
                with self._turn("", door.sit):
                    account = Account(name, Hash.of(password))
                if self._accounts.claim(account):
                    return account
                door.say("Someone else has just taken that name.")
                break
        return None

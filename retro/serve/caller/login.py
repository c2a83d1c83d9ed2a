"""The log-in: a FOSSIL program that asks for a name and a password."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from games.kit.door import Colour, Door
from games.kit.keystrokes import BACKSPACE, ENTER
from games.kit.limits import LimitReached
from games.kit.names import MAX_NAME_LENGTH, clean_name
from hal import Machine
from retro.serve.caller import passwords
from retro.serve.caller.accounts import LONGEST_NAME, Account, Accounts
from retro.serve.caller.passwords import Hash
from retro.serve.messages import TooManyGuesses

PASSWORD_TRIES = 3
NAME_TRIES = 10
_PENALTY_SECONDS = 1.0

# Takes the name being tried and a way to wait; inside it, one password may be hashed.
Turn = Callable[[str, Callable[[float], object]], AbstractContextManager[None]]


class LogIn:
    """One call's log-in. The tries are counted here because `main` may be started again."""

    def __init__(self, accounts: Accounts, seconds: float, turn: Turn) -> None:
        self._accounts, self._seconds, self._turn = accounts, seconds, turn
        self._wrong_passwords = self._names = 0
        self._out_of_time = False

    def main(self, pc: Machine) -> str:
        """The caller's name. Every other way out is a `Quit`."""
        pc.watchers.append(partial(self._watch_time, pc))
        with Door(pc) as door:
            door.colour(Colour.WHITE)
            door.write("\nMonte Carlo and Red Or Black\n")
            _say(door, "Give your name to log in. If you are new here, choose one.")
            while self._names < NAME_TRIES:
                _prompt(door, "\nName: ")
                name = door.read_line(LONGEST_NAME).strip()
                self._names += bool(name)
                if name and (account := self._admit(pc, door, name)):
                    return account.name
            raise LimitReached("Too many names were tried.")

    def _watch_time(self, pc: Machine) -> None:
        if pc.now >= self._seconds and not self._out_of_time:
            self._out_of_time = True  # once only, so that the door can still say why
            raise LimitReached("The log-in took too long.")

    def _admit(self, pc: Machine, door: Door, name: str) -> Account | None:
        if account := self._accounts.find(name):
            return account if self._knows_password(pc, door, account) else None
        if self._accounts.has_played(name):
            _say(door, "That name has played here before, but has no password.")
            _say(door, "If it is yours, ask the sysop to set one.")
        elif len(name) > MAX_NAME_LENGTH:
            _say(door, f"A name has at most {MAX_NAME_LENGTH} characters.")
        elif clean_name(name) != name:  # or it could pass for another on the scoreboard
            _say(door, f"That name cannot be shown as it is. Try {clean_name(name)}.")
        else:
            return self._sign_up(pc, door, name)
        return None

    def _knows_password(self, pc: Machine, door: Door, account: Account) -> bool:
        # Asking for the name again would catch a retyped password, and echo it.
        while password := _read_secret(door, "Password: "):
            try:
                with self._turn(account.name, pc.wait):
                    if account.password.matches(password):
                        return True
            except TooManyGuesses:
                raise LimitReached("Too many wrong passwords for that name; call later.") from None
            self._wrong_passwords += 1
            pc.wait(_PENALTY_SECONDS)
            if self._wrong_passwords >= PASSWORD_TRIES:
                raise LimitReached("Too many wrong passwords.")
            _say(door, "That is not the password. Enter alone goes back to the name.")
        return False

    def _sign_up(self, pc: Machine, door: Door, name: str) -> Account | None:
        _say(door, f"{name} is a new name. Enter alone goes back.")
        _say(door, "This line is not private: choose a password that you use nowhere else.")
        while password := _read_secret(door, "New password: "):
            if not passwords.is_acceptable(password):
                _say(door, f"A password has {passwords.RULE}.")
            elif _read_secret(door, "Once more: ") != password:
                _say(door, "The two differ.")
            else:
                with self._turn("", pc.wait):
                    account = Account(name, Hash.of(password))
                if self._accounts.claim(account):
                    return account
                _say(door, "Someone else has just taken that name.")
                break
        return None


def _say(door: Door, text: str) -> None:
    door.colour(Colour.GREY)
    door.write(text + "\n")


def _prompt(door: Door, text: str) -> None:
    door.colour(Colour.LIGHT_CYAN)
    door.write(text)
    door.colour(Colour.WHITE)


def _read_secret(door: Door, prompt: str) -> str:
    """Nothing is echoed, not even the length. One too long stays too long, and so is wrong."""
    _prompt(door, prompt)
    secret = ""
    while (key := door.read_key()) != ENTER:
        if key == BACKSPACE:
            secret = secret[:-1]
        elif len(key) == 1 and key.isprintable() and len(secret) < 4 * passwords.LONGEST:
            secret += key
    door.write("\n")
    return secret

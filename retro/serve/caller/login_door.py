"""The log-in's terminal: prompts, unechoed input, and waits that cost the caller no time."""

import math
from collections.abc import Callable

from games.kit.door import Colour, Door
from games.kit.door.terminal import BACKSPACE, ENTER
from games.kit.limits import LastInput
from hal import Machine
from retro.data import passwords

_QUIET_SECONDS = 2.0


class Allowance:
    """The time to log in. It outlasts a door, because the log-in may be started again."""

    def __init__(self, seconds: float, minutes: float | None) -> None:
        """The call's own limit of `minutes` may be the shorter."""
        whole_call = math.inf if minutes is None else minutes * 60
        self.seconds, self.reason = min(
            (seconds, "The log-in took too long."), (whole_call, "Your time is up.")
        )
        self.imposed = 0.0  # how long we have made the caller wait


class LogInDoor(Door):
    def __init__(self, pc: Machine, allowance: Allowance) -> None:
        super().__init__(pc)
        self._allowance = allowance
        self._set_deadline()

    def sit(self, seconds: float) -> None:
        """Wait, and let no key cut the wait short. It counts towards no limit."""
        pc, started = self._pc, self._pc.now
        pc.wait(seconds)
        self._allowance.imposed += pc.now - started
        self._set_deadline()
        self._limits.note_activity()
        if last_input := pc.kept(LastInput):  # The session's own idle limit goes by it.
            last_input.at = pc.now

    def _set_deadline(self) -> None:
        allowance = self._allowance
        self._limits.set_deadline(allowance.seconds + allowance.imposed, allowance.reason)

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

"""The built-in commands that show something, or change the shell's own state."""

import re
from collections.abc import Callable
from functools import partial

from hal.dos.calls.characters import Characters
from hal.dos.calls.settings import CODE_PAGE
from hal.dos.disk.drive import text_of
from hal.dos.disk.names import upper
from hal.dos.disk.open_files import READ_WRITE
from hal.dos.handles import STDERR, STDIN, STDOUT
from hal.dos.shell.date_and_time import date_text
from hal.dos.shell.listing import VOLUME
from hal.dos.shell.parser import SEPARATORS, Complaint, first_word
from hal.dos.system import DosState

VERSION = "retro-hal DOS Version 5.00"
ENVIRONMENT_SIZE = 1024  # as with /E:1024; it grows if there is memory

_LARGEST_ENVIRONMENT = 0x4000


class SettingCommands:
    def __init__(self, system: DosState, characters: Characters) -> None:
        self._system, self._characters = system, characters
        self._say, self.echoes = characters.say, True
        self.commands: dict[str, Callable[[str], None]] = {
            "BREAK": partial(self._switch, "BREAK", "checks_break"),
            "CHCP": self._code_page,
            "CLS": lambda tail: characters.show(b"\x1b[2J"),
            "CTTY": self.change_terminal,
            "ECHO": self._echo,
            "PATH": self._path,
            "PAUSE": self._pause,
            "PROMPT": lambda tail: self._set(f"PROMPT={tail.lstrip(SEPARATORS)}"),
            "REM": lambda tail: None,
            "SET": self._set,
            "VER": lambda tail: self._say(f"\r\n{VERSION}"),
            "VERIFY": partial(self._switch, "VERIFY", "verifies"),
            "VOL": lambda tail: self._say(VOLUME),
        }

    def environment(self) -> bytes:
        return self._system.processes.environment()

    @property
    def variables(self) -> dict[str, str]:
        """They are kept in DOS's memory, where a program may change them."""
        entries = self.environment().decode("cp437").split("\0")[:-1]
        return {name: value for name, _, value in (it.partition("=") for it in entries)}

    def prompt(self) -> str:
        now = self._system.now
        codes = {"P": text_of(self._system.drive.current), "N": "C", "V": VERSION, "_": "\r\n"}
        codes |= {
            "D": date_text(now),
            "T": f"{now.hour:2}:{now:%M:%S}.{now.microsecond // 10_000:02}",
        }
        codes |= dict(zip("GLBQEH$", "><|=\x1b\b$", strict=True))
        text = self.variables.get("PROMPT", "$N$G")
        return re.sub(r"\$(.)", lambda found: codes.get(found[1].upper(), ""), text)

    def _switch(self, command: str, setting: str, tail: str) -> None:
        if not (word := first_word(tail)[0].upper()):
            self._say(f"{command} is {'on' if getattr(self._system, setting) else 'off'}")
        elif word in ("ON", "OFF"):
            setattr(self._system, setting, word == "ON")
        else:
            raise Complaint("Must specify ON or OFF")

    def _code_page(self, tail: str) -> None:
        if not (page := first_word(tail)[0]):
            self._say(f"Active code page: {CODE_PAGE}")
        elif page != str(CODE_PAGE):
            raise Complaint("Invalid code page")

    def _echo(self, tail: str) -> None:
        word = tail.strip(" \t").upper()
        if word in ("ON", "OFF"):
            self.echoes = word == "ON"
        else:
            self._say(tail[1:] if word else f"ECHO is {'on' if self.echoes else 'off'}")

    def _set(self, tail: str) -> None:
        variables = self.variables
        name, equals, value = tail.lstrip(" \t").partition("=")
        if not (name or equals):
            return self._say("\r\n".join(f"{name}={value}" for name, value in variables.items()))
        if not (name and equals):
            raise Complaint("Syntax error")
        variables.pop(upper(name), None)
        variables[upper(name)] = value
        block = "".join(f"{name}={value}\0" for name, value in variables.items() if value)
        if len(block) > _LARGEST_ENVIRONMENT:
            raise Complaint("Out of environment space")
        self._system.processes.set_environment(block.encode("cp437"))

    def _path(self, tail: str) -> None:
        if tail.strip():
            return self._set(f"PATH={upper(tail.strip(SEPARATORS))}")
        path = self.variables.get("PATH")
        self._say(f"PATH={path}" if path else "No Path")

    def _pause(self, tail: str) -> None:
        self._say("Press any key to continue . . .")
        if not self._system.is_unattended() and not self._characters.take_checked():
            self._characters.take()  # the second half of a function key
        self._say("")

    def change_terminal(self, tail: str) -> None:
        path = self._system.drive.parse(first_word(tail)[0])
        if not self._system.drive.device(path):
            raise Complaint("Invalid device")
        file = self._system.files.open(path, READ_WRITE)
        file.information |= 0x03  # it is now the standard input and output
        for handle in (STDIN, STDOUT, STDERR):
            self._system.handles.assign(handle, file)

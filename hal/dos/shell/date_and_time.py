"""DATE and TIME. They set DOS's clock, and never the host's."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from hal.dos.calls.characters import Characters
from hal.dos.errors import NoMoreKeys
from hal.dos.processes import LONGEST_TAIL
from hal.dos.shell.parser import SEPARATORS
from hal.dos.system import DosState

_DATE = re.compile(r"([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{1,4})")
_TIME = re.compile(
    r"([0-9]{1,2})(?:[:.]([0-9]{1,2})(?:[:.]([0-9]{1,2})(?:\.([0-9]{1,2}))?)?)?(?:([AP])M?)?"
)


def date_text(now: datetime) -> str:
    day = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")[now.weekday()]
    return f"{day} {now:%m-%d-%Y}"


class DateAndTime:
    def __init__(self, system: DosState, characters: Characters) -> None:
        self._system, self._characters = system, characters
        self.commands = {"DATE": self._date, "TIME": self._time}

    def _date(self, tail: str) -> None:
        self._change("date", date_text(self._system.now), " (mm-dd-yy)", _with_date, tail)

    def _time(self, tail: str) -> None:
        now = self._system.now
        text = f"{now.hour % 12 or 12:2}:{now:%M:%S}.{now.microsecond // 10_000:02}"
        self._change("time", text + "ap"[now.hour >= 12], "", _with_time, tail)

    def _change(
        self, what: str, now: str, form: str, read: Callable[[datetime, str], datetime], tail: str
    ) -> None:
        """It asks until it gets a good answer or an empty one."""
        say = self._characters.say
        if not (answer := tail.strip(SEPARATORS)):
            say(f"Current {what} is {now}")
            answer = self._ask(f"Enter new {what}{form}: ")
        while answer:
            try:
                self._system.now = read(self._system.now, answer.upper())
                return
            except ValueError:
                say(f"\r\nInvalid {what}")
            answer = self._ask(f"Enter new {what}{form}: ")

    def _ask(self, question: str) -> str:
        self._characters.say(question, end="")
        line = b""
        if not self._system.is_unattended():
            with suppress(NoMoreKeys):
                line = self._characters.read_line(LONGEST_TAIL)
        self._characters.say("")
        return line.decode("cp437").strip(SEPARATORS)


def _with_date(now: datetime, text: str) -> datetime:
    if not (found := _DATE.fullmatch(text)):
        raise ValueError(text)
    month, day, year = map(int, found.groups())
    year += 1900 * (year < 100)
    if not 1980 <= year <= 2099:
        raise ValueError(text)
    return now.replace(year, month, day)


def _with_time(now: datetime, text: str) -> datetime:
    if not (found := _TIME.fullmatch(text)):
        raise ValueError(text)
    hour, minute, second, hundredths = (int(it or 0) for it in found.groups()[:4])
    if found[5] and hour <= 12:
        hour = hour % 12 + 12 * (found[5] == "P")
    return now.replace(hour=hour, minute=minute, second=second, microsecond=hundredths * 10_000)

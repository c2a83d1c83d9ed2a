"""Reads a line of a batch file, as DOS 5's COMMAND.COM does."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hal.dos.disk.names import upper

SEPARATORS = " \t,;="
LONGEST_LINE = 1024  # DOS stops at 127; the rest is cut off

_PERCENT = re.compile(r"%(?:(%)|([0-9])|([^%]+)%)?")
_PIECES = re.compile(r'("[^"]*"?)|(>>|[<>])[ \t]*([^ \t<>|;,=]*)|(\|)|([^"<>|]+)')
_WORD = re.compile(rf"[{SEPARATORS}]*([^{SEPARATORS}]*)(.*)", re.DOTALL)
_NAME = re.compile(rf"[{SEPARATORS}]*([^{SEPARATORS}/+\"\[\]]*)(.*)", re.DOTALL)
_GAP, _TEXT = f"[{SEPARATORS}]", f"[^{SEPARATORS}]"
# The first of two strings ends at a separator, and all that follows is skipped as far as the ==.
_CONDITION = re.compile(
    rf"{_GAP}*+((?:not{_GAP}++)*+)"
    rf"(?:errorlevel{_GAP}+({_TEXT}+)|exist{_GAP}+({_TEXT}+)|({_TEXT}++)[^=]*=={_GAP}*({_TEXT}+))"
    rf"{_GAP}+({_TEXT}.*)",
    re.IGNORECASE | re.DOTALL,
)
_LOOP = re.compile(r"\s*%(\S)\s+in\s*\(([^)]*)\)\s*do\s+(\S.*)", re.IGNORECASE | re.DOTALL)


class Complaint(Exception):
    """What COMMAND.COM says when a command cannot be done."""


class BadSyntax(Complaint):
    def __init__(self) -> None:
        super().__init__("Syntax error")


class Command(NamedTuple):
    text: str
    input: str | None = None
    output: str | None = None
    appends: bool = False


class Condition(NamedTuple):
    is_negated: bool
    errorlevel: int | None
    file: str | None
    are_equal: bool
    command: str


def expand(line: str, arguments: Sequence[str], variables: Mapping[str, str]) -> str:
    """Fill in %1, %NAME% and %%. What is filled in is not read again."""

    def value(found: re.Match[str]) -> str:
        percent, digit, name = found.groups()
        if digit:
            return "".join(arguments[int(digit) : int(digit) + 1])
        return variables.get(upper(name), "") if name else percent or ""

    return _PERCENT.sub(value, line[:LONGEST_LINE])[:LONGEST_LINE]


def pipeline(line: str) -> list[Command]:
    commands = [Command("")]
    for quoted, arrow, file, bar, plain in _PIECES.findall(line):
        last = commands[-1]
        if bar:
            commands.append(Command(""))
        elif arrow and not file:
            raise BadSyntax
        elif arrow == "<":
            commands[-1] = last._replace(input=file)
        elif arrow:
            commands[-1] = last._replace(output=file, appends=arrow == ">>")
        else:
            commands[-1] = last._replace(text=last.text + quoted + plain)
    if len(commands) > 1 and not all(command.text.strip() for command in commands):
        raise BadSyntax
    return commands


def first_word(text: str) -> tuple[str, str]:
    return _split(_WORD, text)


def name_and_tail(text: str) -> tuple[str, str]:
    """A command's name ends sooner than a word does: DIR/W is DIR, and /W."""
    return _split(_NAME, text)


def _split(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    found = pattern.match(text)
    assert found  # both patterns match anything
    return found[1], found[2]


def words(text: str) -> list[str]:
    return re.findall(f"[^{SEPARATORS}]+", text)


def files_and_switches(text: str) -> tuple[list[str], set[str]]:
    parts = words(text.replace("/", " /"))
    return [it for it in parts if it[0] != "/"], {upper(it) for it in parts if it[0] == "/"}


def label_of(line: str) -> str | None:
    """Only its first eight characters count."""
    line = line.lstrip(SEPARATORS)
    return upper(first_word(line[1:])[0][:8]) if line.startswith(":") else None


def condition(text: str) -> Condition:
    if not (found := _CONDITION.match(text)):
        raise BadSyntax
    negated, level, file, left, right, command = found.groups()
    is_negated = len(words(negated)) % 2 == 1
    return Condition(is_negated, _level(level) if level else None, file, left == right, command)


def _level(text: str) -> int:
    """DOS keeps one byte, and takes any character for a digit, so that ERRORLEVEL H means 24."""
    level = 0
    for byte in text.encode("cp437"):
        level = level * 10 + byte - ord("0") & 0xFF
    return level


def loop(text: str) -> tuple[str, list[str], str]:
    """The variable, the set and the command of a FOR."""
    if not (found := _LOOP.match(text)):
        raise BadSyntax
    return f"%{found[1]}", words(found[2]), found[3]

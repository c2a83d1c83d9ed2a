"""The cases that are small DOS programs: their files, for any DOS to run, and their results.

Each has a folder, and adds a line to RESULT.TXT there that begins with "ok", "FAIL" or "skip".
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

VERSION = 1
INSTALLED = Path(__file__).with_name("dos_cases.jsonl")
RUN_ALL, RESULT = "ALL.BAT", "RESULT.TXT"

_LARGEST_RESULT = 1 << 16
_README = f"""\
These are retro-hal's conformance cases for DOS. Put this folder on a disk that
DOS can write to, change to it, and type ALL. MS-DOS needs SHARE loaded first,
and FILES=20 or more.

Each case prints "ok", "FAIL" or "skip", and keeps that in {RESULT} in its own
folder. If a case hangs the PC, restart it and type ALL again: it goes on with
the next. For a second run, start from a new copy of this folder.

For the report, bring the folder back and run: retro conformance --dos-results DIR

Two cases set the date to 1994 and then put it back. The clock may lose a second.
"""


class DosCase(NamedTuple):
    name: str
    device: str
    oracle: tuple[str, ...]
    file: str
    content: bytes

    @property
    def folder(self) -> str:
        letters = self.name.partition("/")[2].replace("-", "").upper()
        return f"{letters[:8]}.{letters[8:11]}".removesuffix(".")


def installed() -> list[DosCase]:
    return [
        DosCase(
            it["name"], it["device"], tuple(it["oracle"]), it["file"], bytes.fromhex(it["content"])
        )
        for it in map(json.loads, INSTALLED.read_bytes().splitlines())
    ]


def write(cases: Sequence[DosCase], folder: Path) -> None:
    """ALL.BAT uses only what the shell of DOS 3.3 has."""
    lines = ["@ECHO OFF"]
    for number, case in enumerate(cases, 1):
        (folder / case.folder).mkdir(parents=True)
        (folder / case.folder / case.file).write_bytes(case.content)
        lines += [
            f"IF EXIST {case.folder}\\{RESULT} GOTO AFTER{number}",
            f"ECHO {case.name}",
            f"CD {case.folder}",
            f"ECHO started>{RESULT}",
            "CALL T.BAT" if case.file.endswith(".BAT") else f"T.COM>>{RESULT}",
            f"TYPE {RESULT}",
            "CD ..",
            f":AFTER{number}",
        ]
    (folder / RUN_ALL).write_text("\n".join([*lines, ""]), newline="\r\n")
    (folder / "README.TXT").write_text(_README, newline="\r\n")


def verdict(case: DosCase, folder: Path) -> tuple[str, str]:
    """The word that the case's last line begins with, and the rest of that line."""
    if not (place := _named(case.folder, folder)):
        return "skip", "it is not in that folder"
    if not (result := _named(RESULT, place)):
        return "FAIL", "it has not been run; type ALL in that folder"
    with result.open("rb") as file:
        lines = file.read(_LARGEST_RESULT).partition(b"\x1a")[0].decode("cp437").splitlines()
    for word, _, why in (line.strip().partition(" ") for line in reversed(lines)):
        if word in ("ok", "FAIL", "skip"):
            return word, why
    return "FAIL", "it did not reach its end"


def _named(name: str, folder: Path) -> Path | None:
    """A copy from a DOS disk may have its names in either case."""
    return next((it for it in folder.iterdir() if it.name.upper() == name), None)

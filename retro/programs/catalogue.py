"""The one list of programs: our two games, other packages', and the sysop's DOS programs."""

import os
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from games.kit.storage import DataFile
from retro.failure import Failure, complain
from retro.programs.program import Program

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "retro_hal.programs"
# Where each is found, as an entry point would say. A door loads only the one that it plays.
OWN_GAMES = {"mc": ("monte_carlo", "MONTE_CARLO"), "rob": ("red_or_black", "RED_OR_BLACK")}
DOS_LIST = "DOS.TOML"  # in the data folder
# The commands that are not programs. Each is a module in `retro.commands`.
COMMANDS = {
    "run": "run a DOS program or door: a .COM, .EXE or .BAT file",
    "term": "a terminal in a window, which shows the games' own pixels",
    "dos-tools": "write the programs for a real DOS PC at the far end of a cable",
    "ports": "list this computer's serial ports",
    "serve": "answer callers by telnet, RLogin, browser, cable or modem",
    "who": "show who is on a retro serve, or end a call",
    "check": "say what a drop file holds, and whether a door's set-up works",
    "data": "list, rename, merge and remove players; check, back up and restore their data",
    "scores": "show Red Or Black's standings",
    "solve": "say whether a Monte Carlo deal can be won",
    "examples": "copy the example programs into a folder",
    "replay": "play back a journal made with --record",
    "conformance": "test the emulated hardware, a real PC, or a cable",
}


def find(name: str) -> Program | None:
    if name in OWN_GAMES:  # first, so that no other package can take the place of one
        return _own_game(name)
    return _load(_registered()[name]) if name in _registered() else None


@cache
def installed() -> list[Program]:
    """A package that is broken is reported and left out, so that the others still work."""
    programs = [_own_game(name) for name in OWN_GAMES]
    for entry in _registered().values():
        try:
            programs.append(_load(entry))
        except Failure as failure:
            complain("retro", str(failure))
    return programs


def data_files() -> list[str | DataFile]:
    return [file for program in installed() for file in program.files]


def listed_in(data: Path) -> list[Program]:
    """The DOS programs that the data folder adds to the menu. They have no options."""
    if not os.path.lexists(data / DOS_LIST):
        return []
    from retro.programs.dos.listing import read_list

    return read_list(data / DOS_LIST, {*COMMANDS, *OWN_GAMES, *_registered()})


def _own_game(name: str) -> Program:
    module, attribute = OWN_GAMES[name]
    program: Program = getattr(import_module(f"retro.programs.{module}"), attribute)
    return program


def _registered() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=str)}


def _load(entry: "EntryPoint") -> Program:
    name, cure = entry.name, f"mend or remove the package of {entry.value}"
    if name in OWN_GAMES or name in COMMANDS:
        raise Failure(f"the program {name} has the name of another command; {cure}")
    try:
        program = entry.load()
    except (Exception, SystemExit) as error:
        from retro.programs.tracebacks import import_traceback

        place, traceback = import_traceback(error)
        cause = f"the program {name} does not load ({error!r}{place})"
        raise Failure(f"{cause}; {cure}", traceback) from error
    if not isinstance(program, Program):
        raise Failure(f"the program {name} is not a retro.Program; {cure}")
    return replace(program, name=name, title=program.title or name)

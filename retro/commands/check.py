"""Say what a drop file holds, and whether the data folder, the line and DOS doors work.

Give it the door's own command, with `check` in the place of `rob` or `run`, and run it as the BBS's
user. It also checks the data folder's DOS.TOML. It starts no program, and leaves no file behind.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from games.kit.door.dropfile import DropFile
from games.kit.storage import StoreError
from games.kit.storage.files import require_writable
from retro.commands.options import handover
from retro.commands.parser import Parser
from retro.commands.run import add_run_options
from retro.data import files
from retro.data.aliases import ALIASES_DAT
from retro.data.identity_file import IDENTITY_DAT
from retro.door.handover import Handover, drop_file_for, line_name, open_door_line
from retro.failure import MENDABLE, Failure, UsageError
from retro.programs import catalogue
from retro.programs.dos.inspection import inspect
from retro.programs.dos.launch import Launch, locate, require_cpu
from retro.programs.dos.listing import read_list
from retro.programs.dos.snapshot import launch_of
from retro.programs.invocation import Invocation
from retro.programs.program import Option, Program
from retro.programs.values import user_path

_JSON_FIELDS = ("name", "alias", "minutes", "ansi", "node", "link")


def configure(parser: Parser) -> None:
    parser.usage = "retro check [options] [PROGRAM [ARGS...] | DOS.TOML]"
    parser.add_argument("--json", action="store_true", help="print the drop file as JSON")
    add_run_options(parser)
    parser.add_command_line("a DOS door's file and its arguments, or a DOS.TOML", is_needed=False)
    parser.add_programs(catalogue.installed())


def run(args: argparse.Namespace) -> int:
    bbs, named = handover(args), args.command_line[0] if args.command_line else ""
    games = [program.name for program in catalogue.installed()]
    if named in ("run", *games) and not os.path.isfile(named):
        raise UsageError(f"give check in the place of {named}, as in: retro check /P/bbs/node1")
    names_list = named.upper().endswith(".TOML")
    dos_list = user_path(named) if names_list else args.data / catalogue.DOS_LIST
    if not bbs and (args.json or not (named or os.path.lexists(dos_list))):
        raise UsageError("no drop file was named; give its folder, as in /P/bbs/node1")
    report: list[tuple[str, str]] = []
    faults: list[str] = []
    doors: list[Program] = []

    def attempt(subject: str, trial: Callable[[], str]) -> None:
        try:
            report.append((subject, trial()))
        except MENDABLE as error:
            report.append((subject, "does not work"))
            faults.append(str(error))

    def try_list() -> str:
        doors.extend(read_list(dos_list, [*catalogue.COMMANDS, *games]))
        return f"{dos_list} lists {len(doors)} program{'s' * (len(doors) != 1)}"

    path, drop = drop_file_for(bbs) if bbs else (None, None)
    if path and drop:
        report += _as_read(path, drop, args).items()
    attempt("Data folder", partial(_try_folder, args.data))
    if bbs and path and drop:
        attempt("Line", partial(_try_line, bbs, path, drop))
    if named and not names_list:
        attempt("DOS program", partial(_try_command, args, drop))
    if names_list or os.path.lexists(dos_list):
        attempt(catalogue.DOS_LIST, try_list)
    for door in doors:
        if launch := launch_of(door):
            attempt(door.title, partial(inspect, launch))
    if path and args.json:
        fields = {name: getattr(drop, name) for name in _JSON_FIELDS}
        print(json.dumps({"file": path.name, **fields}, indent=2))
    else:
        print("\n".join(f"{subject:<12} {finding}" for subject, finding in report), flush=True)
    if faults:
        raise Failure(". Also, ".join(faults))
    return 0


def _as_read(path: Path, drop: DropFile, args: argparse.Namespace) -> dict[str, str]:
    time_left = {None: "no limit", 0: "none, so the door would end at once", 1: "1 minute"}
    return {
        "Drop file": str(path),
        "Name": drop.name,
        "Alias": drop.alias or "none",
        "Known by": "the alias" if drop.user != drop.name else "the name",
        "Time left": time_left.get(drop.minutes, f"{drop.minutes} minutes"),
        "Terminal": f"{'ANSI' if drop.ansi else 'no ANSI'}, {drop.charset}",
        "Node": str(drop.node or "not given"),
        "Link": drop.link,
    } | {
        game.program.title: settings
        for game in args.programs
        if (settings := " ".join(filter(None, (_spelt(it, game) for it in game.program.options))))
    }


def _spelt(option: Option, game: Invocation) -> str:
    """Return the option as it would be typed, or nothing if it is off."""
    value = game.settings[option.name]
    if isinstance(option.type, Mapping):
        value = next((word for word, meaning in option.type.items() if meaning == value), None)
    if option.type is None or value is None:
        return (option.switch or option.flag) * bool(value)
    return f"{option.switch or option.flag + ' '}{value}"


def _try_folder(folder: Path) -> str:
    listed = catalogue.data_files()
    new = [it for it in files.described(listed) if not os.path.exists(folder / it.name)]
    for file in files.of_folder(folder, [ALIASES_DAT, IDENTITY_DAT, *listed]):
        if os.path.exists(folder / file.name):
            require_writable(folder / file.name)
            file.open(folder, writable=False).close()  # An older file is not migrated by a check.
    if not new:
        return f"{folder} works"
    # A file made now would belong to whoever runs the check, and could lock the BBS out.
    nearest = next(filter(os.path.lexists, [folder.absolute(), *folder.absolute().parents]))
    try:
        with tempfile.TemporaryDirectory(dir=nearest) as trial:
            for file in new:
                file.open(Path(trial)).close()
    except (OSError, StoreError) as error:
        cause = error.cause if isinstance(error, StoreError) else error.strerror
        raise Failure(f"cannot write in {nearest}: {cause}; mend that, or use --data") from None
    return f"{folder} works; the first call will make {' and '.join(it.name for it in new)}"


def _try_command(args: argparse.Namespace, drop: DropFile | None) -> str:
    require_cpu()
    program, drive = locate(user_path(args.command_line[0]), args.drive)
    is_door, node = args.door or args.console, args.node or (drop and drop.node) or None
    found = inspect(
        Launch(program, drive, tuple(args.command_line[1:]), is_door=is_door, node=node)
    )
    if drop and not is_door:
        found += "; it gets no drop files, and the caller sees its screen. For a door, add --door"
    return found


def _try_line(bbs: Handover, path: Path, drop: DropFile) -> str:
    name = line_name(bbs, drop)
    if name == "stdio":
        return "standard input and output"
    try:
        with open_door_line(bbs, path, drop) as line:
            speed = f" at {line.baud} baud" if line.baud else ""
            dcd = f"; DCD is {'high' if line.carrier else 'low'}" * line.has_modem_signals
            return f"{name} opens{speed}{dcd}"
    except Failure:
        if bbs.line is None:
            return f"handle {drop.handle}, not tried: only a program that the BBS starts has it"
        raise

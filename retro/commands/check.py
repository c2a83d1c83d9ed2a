"""Say what a drop file holds, and whether the data folder and the line work.

Give it the door's own switches, and run it as the BBS's user. It makes no file in the data folder.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from games.kit.door.dropfile import DropFile
from games.kit.storage import StoreError
from games.kit.storage.files import require_writable
from retro.commands.options import (
    add_baud_option,
    add_data_option,
    add_drop_file_options,
    handover,
)
from retro.commands.parser import Parser
from retro.data import files
from retro.door.handover import Handover, drop_file_for, line_name, open_door_line
from retro.failure import MENDABLE, Failure, UsageError
from retro.programs import catalogue
from retro.programs.invocation import Invocation
from retro.programs.program import Option

_JSON_FIELDS = ("name", "alias", "minutes", "ansi", "node", "link")


def configure(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print the drop file as JSON")
    parser.add_argument("--line", help="the line to try, if the door is given one")
    add_baud_option(parser)
    add_data_option(parser)
    add_drop_file_options(parser)
    parser.add_programs(catalogue.installed())


def run(args: argparse.Namespace) -> int:
    if not (bbs := handover(args)):
        raise UsageError("no drop file was named; give its folder, as in /P/bbs/node1")
    path, drop = drop_file_for(bbs)
    report, faults = _as_read(path, drop, args), []
    trials: dict[str, Callable[[], str]] = {
        "Data folder": lambda: _try_folder(args.data),
        "Line": lambda: _try_line(bbs, path, drop),
    }
    for subject, trial in trials.items():
        try:
            report[subject] = trial()
        except MENDABLE as error:
            report[subject] = "does not work"
            faults.append(str(error))
    if args.json:
        fields = {name: getattr(drop, name) for name in _JSON_FIELDS}
        print(json.dumps({"file": path.name, **fields}, indent=2))
    else:
        table = "\n".join(f"{subject:<12} {finding}" for subject, finding in report.items())
        print(table, flush=True)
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
    for file in files.of_folder(folder, listed):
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
        raise Failure(f"cannot write in {nearest}: {cause}; allow it, or use --data") from None
    return f"{folder} works; the first call will make {' and '.join(it.name for it in new)}"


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

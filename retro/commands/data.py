"""Look after the players of every game, and the accounts of `retro serve`.

It is safe while nodes run. A file is backed up before each change, and `restore` undoes the change.
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

from games.kit.log import one_line
from games.kit.storage import StoreError
from hal import clock
from retro.commands.options import add_data_option, add_date_option
from retro.data import files
from retro.data.folder import DataFolder
from retro.data.roster import Entry
from retro.failure import UsageError, complain
from retro.programs import catalogue

# Each action, the words that follow it, and what it does.
_ACTIONS = {
    "list": ("", "show every player, and what each file holds of them"),
    "rename": ("OLD NEW", "give a player another name"),
    "merge": ("NAME INTO", "join two players; the second one stays"),
    "remove": ("NAME", "delete a player, their scores and their account"),
    "reset": ("NAME", "let a player start again, with the same settings and password"),
    "reset-month": ("", "start this month's tournament again (another month's with --date)"),
    "check": ("", "look for damage in every file"),
    "backup": ("", "copy every file into the folder backups"),
    "restore": ("[BACKUP]", "go back to a backup; alone, list the backups"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    lines = (f"\n  {f'{name} {words}':<18} {does}" for name, (words, does) in _ACTIONS.items())
    parser.description = f"{parser.description}\nactions:{''.join(lines)}"
    parser.usage = "retro data ACTION [NAME ...] [options]"
    parser.add_argument("action", choices=_ACTIONS, metavar="ACTION", help="one of the above")
    parser.add_argument("words", nargs="*", metavar="NAME", help="in quotes if it has a space")
    parser.add_argument("--json", action="store_true", help="print the list as JSON")
    add_data_option(parser)
    add_date_option(parser)
    # The names may come after an option, as in: retro data remove --data DIR Ann
    parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]


def run(args: argparse.Namespace) -> int:
    action, words = args.action, [word.strip() for word in args.words]
    wanted = _ACTIONS[action][0]
    is_right = len(words) == len(wanted.split()) or (wanted.startswith("[") and not words)
    if not (is_right and all(words)):
        advice = ", with a name that has a space in quotes" * (wanted[:1].isalpha())
        raise UsageError(f"give it as: retro data {action} {wanted}".rstrip() + advice)
    if args.json and action != "list":
        raise UsageError("--json goes only with retro data list")
    if action == "rename" and not words[1].isprintable():
        raise UsageError("the new name has a control code in it; give plain text")
    day = args.date or clock.today()
    # For reset-month, --date only picks the month. The bulletins must still be today's.
    all_files = [
        *files.described(catalogue.data_files()),
        *(it for each in catalogue.installed() for it in each.files),
    ]
    folder = DataFolder(args.data, clock.today() if action == "reset-month" else day, all_files)
    match action:
        case "list" if args.json:
            print(json.dumps(_as_json(folder.players()), indent=2))
            return 0
        case "list":
            return _tell(_as_text(folder.players()))
        case "rename":
            return _tell(folder.rename(*words))
        case "merge":
            return _tell(folder.merge(*words))
        case "remove":
            return _tell(folder.remove(*words))
        case "reset":
            return _tell(folder.reset(*words))
        case "reset-month":
            return _tell(folder.reset_month(day))
        case "check":
            return _tell(folder.check())
        case "backup":
            return _tell(folder.back_up())
        case "restore" if words:
            return _tell(folder.restore(Path(words[0])))
        case _:
            return _tell([str(path) for path in folder.backups()] or ["There are no backups yet"])


def _tell(lines: Iterable[str | StoreError]) -> int:
    status = 0
    for line in lines:
        if isinstance(line, StoreError):
            complain("retro", str(line))
            status = 1
        else:
            print(one_line(line), flush=True)
    return status


def _as_text(players: dict[str, dict[str, Entry]]) -> Iterable[str]:
    if not players:
        yield "There are no players yet"
    for key, entries in players.items():
        names = sorted({entry.name for entry in entries.values()} - {key})
        spelt = next((name for name in names if name.casefold() == key), key)
        others = ", ".join(name for name in names if name.casefold() != key)
        yield spelt + f", shown as {others}" * bool(others)
        for file_name, entry in entries.items():
            yield f"    {file_name:<13} {entry.summary}"


def _as_json(players: dict[str, dict[str, Entry]]) -> list[object]:
    return [
        {
            "player": key,
            "files": {file: {"name": it.name, "summary": it.summary} for file, it in files.items()},
        }
        for key, files in players.items()
    ]

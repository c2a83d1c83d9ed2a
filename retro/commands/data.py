"""Look after the players of every game, and the accounts of `retro serve`.

It is safe while nodes run. A file is backed up before each change, and `restore` undoes the change.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from games.kit.log import one_line
from games.kit.storage import StoreError
from hal import clock
from retro.commands.options import add_data_option, add_date_option
from retro.data import drive_backups, restoring
from retro.data.drives import PATIENCE_SECONDS, Wait
from retro.data.folder import DataFolder
from retro.data.roster import Entry
from retro.failure import Failure, UsageError, complain
from retro.programs import catalogue
from retro.programs.values import user_path

# Each action, the words that follow it, and what it does.
_ACTIONS = {
    "list": ("", "show every player, and what each file holds of them"),
    "rename": ("OLD NEW", "give a player another name"),
    "merge": ("NAME INTO", "join two players; the second one stays"),
    "remove": ("NAME", "delete a player, their scores and their account"),
    "reset": ("NAME", "let a player start again, with the same settings and password"),
    "reset-month": ("", "start this month's tournament again (another month's with --date)"),
    "check": ("", "look for damage in every file"),
    "backup": ("", "copy every file, and each --drive, into the folder backups"),
    "restore": ("[BACKUP]", "go back to a backup; alone, list the backups"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    lines = (f"\n  {f'{name} {words}':<18} {does}" for name, (words, does) in _ACTIONS.items())
    parser.description = f"{parser.description}\nactions:{''.join(lines)}"
    parser.usage = "retro data ACTION [NAME ...] [options]"
    parser.add_argument("action", choices=_ACTIONS, metavar="ACTION", help="one of the above")
    parser.add_argument("words", nargs="*", metavar="NAME", help="in quotes if it has a space")
    parser.add_argument("--json", action="store_true", help="print the list as JSON")
    parser.add_argument(
        "--drive",
        action="append",
        default=[],
        type=user_path,
        metavar="DIR",
        help="with backup, a DOS door's drive to copy too; with restore, where to put one back",
    )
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
    if args.drive and not (action == "backup" or (action == "restore" and words)):
        raise UsageError("--drive goes only with retro data backup, or with restore BACKUP")
    if action == "rename" and not words[1].isprintable():
        raise UsageError("the new name has a control code in it; give plain text")
    day = args.date or clock.today()
    # For reset-month, --date only picks the month. The bulletins must still be today's.
    today = clock.today() if action == "reset-month" else day
    folder = DataFolder(args.data, today, catalogue.data_files())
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
            return _tell(_back_up(folder, args.data, args.drive, day))
        case "restore" if words:
            return _tell(_restore(folder, args.data, Path(words[0]), args.drive))
        case _:
            return _tell([str(path) for path in folder.backups()] or ["There are no backups yet"])


def _back_up(
    folder: DataFolder, data: Path, drives: list[Path], day: date
) -> Iterator[str | StoreError | Failure]:
    if folder.has_data() or not drives:
        yield from folder.back_up()
    for drive in drives:
        try:
            yield str(drive_backups.back_up(data, drive, f"manual-{day}", _patience()))
        except Failure as failure:
            yield failure


def _restore(folder: DataFolder, data: Path, name: Path, drives: list[Path]) -> list[str]:
    backup = restoring.find_backup(data, name)
    if len(drives) > drive_backups.is_backup(backup):
        raise UsageError("give one --drive at most, and only with a drive's backup, a .ZIP file")
    if drive_backups.is_backup(backup):
        return drive_backups.restore(data, backup, drives[0] if drives else None, _patience())
    return folder.restore(backup)


def _patience() -> Wait:
    """A way to wait for a drive that says so, once."""
    real_time, has_said = clock.RealClock(), False

    def wait(seconds: float) -> None:
        nonlocal has_said
        if not has_said:
            print(f"Waiting up to {PATIENCE_SECONDS:.0f} seconds for the door to empty", flush=True)
            has_said = True
        real_time.sleep_until(real_time.now() + seconds)

    return wait


def _tell(lines: Iterable[str | StoreError | Failure]) -> int:
    failures = set()  # One cause, such as a read-only folder, may stop every file.
    for line in lines:
        if isinstance(line, str):
            print(one_line(line), flush=True)
        elif str(line) not in failures:
            complain("retro", str(line))
            failures.add(str(line))
    return 1 if failures else 0


def _as_text(players: dict[str, dict[str, Entry]]) -> Iterable[str]:
    if not players:
        yield "There are no players yet"
    for key, entries in players.items():
        names = sorted({entry.name for entry in entries.values()} - {key})
        spelt = next((name for name in names if name.casefold() == key), key)
        others = ", ".join(name for name in names if name.casefold() != key)
        yield spelt + f", shown as {others}" * bool(others)
        for file_name, entry in entries.items():
            yield f"    {file_name:<13} {entry.summary or 'a name is held for DOS doors'}"


def _as_json(players: dict[str, dict[str, Entry]]) -> list[object]:
    return [
        {
            "player": key,
            "files": {file: {"name": it.name, "summary": it.summary} for file, it in files.items()},
        }
        for key, files in players.items()
    ]

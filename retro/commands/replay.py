"""Play back a journal made with --record. Players' data is not touched."""

import argparse
from pathlib import Path

from retro.failure import Failure
from retro.options import HOUSE_RANGES, LAST_DEAL, add_display_options
from retro.programs import GAMES, Program
from retro.session import recording

# The other settings are switches.
_RANGES = {"deal": range(LAST_DEAL + 1), **HOUSE_RANGES}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("journal", metavar="FILE", type=Path)
    add_display_options(parser)
    parser.add_argument("--headless", action="store_true", help="play at once, showing nothing")


def run(args: argparse.Namespace) -> int:
    recorded = recording.load(args.journal)
    if recorded.program not in GAMES:
        raise Failure(f"{args.journal} is another program's; give it to that with --replay")
    try:
        program = program_of(recorded)
    except (TypeError, ValueError):
        raise Failure(f"cannot replay {args.journal}: line 1 is damaged") from None
    return recording.replay(recorded, program, args)


def program_of(recorded: recording.Recording) -> Program:
    settings = dict(recorded.settings)
    for name, value in settings.items():
        is_number = isinstance(value, int) and value in _RANGES.get(name, range(2))
        if not (is_number or (name, value) == ("deal", None)):
            raise ValueError(f"no command line gives {name} that value")
    if recorded.program == "mc":
        settings["clicks_on_graphics"] = recorded.call.graphics
    return GAMES[recorded.program](**settings)

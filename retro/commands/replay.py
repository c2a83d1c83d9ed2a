"""Play back a journal made with --record. Players' data is not touched."""

import argparse
from pathlib import Path

from retro.commands.options import add_display_options
from retro.session import recording


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("journal", metavar="FILE", type=Path)
    add_display_options(parser)
    parser.add_argument("--headless", action="store_true", help="play at once, showing nothing")


def run(args: argparse.Namespace) -> int:
    return recording.replay(args.journal, None, args)

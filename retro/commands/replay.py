"""Play back a journal made with --record. Players' data is not touched."""

import argparse

from retro.commands.options import add_display_options, display_settings
from retro.programs.values import user_path
from retro.session.replay import replay


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("journal", metavar="FILE", type=user_path)
    add_display_options(parser)
    parser.add_argument("--headless", action="store_true", help="play at once, showing nothing")


def run(args: argparse.Namespace) -> int:
    return replay(args.journal, None, display_settings(args), args.headless)

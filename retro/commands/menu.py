"""Card games of 1991 on an emulated PC. With no command, a menu offers them all."""

import argparse

from retro import programs
from retro.options import add_play_options
from retro.parser import Parser
from retro.session.menu import offer_games
from retro.session.start import recorder_for, session_for


def configure(parser: Parser) -> None:
    add_play_options(parser)
    parser.add_programs(programs.installed())


def run(args: argparse.Namespace) -> int:
    with session_for(args, *args.programs) as session:
        offer_games(session, args.programs, recorder_for(args))
    return 0

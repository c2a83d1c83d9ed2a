"""Card games of 1991 on an emulated PC. With no command, a menu offers them all."""

import argparse

from retro.commands.options import add_play_options
from retro.commands.parser import Parser
from retro.programs import catalogue
from retro.session.menu import offer_games
from retro.session.start import recorder_for, session_for


def configure(parser: Parser) -> None:
    add_play_options(parser)
    parser.add_programs(catalogue.installed())


def run(args: argparse.Namespace) -> int:
    games = [*args.programs, *catalogue.listed_in(args.data)]
    with session_for(args, *games) as session:
        offer_games(session, games, recorder_for(args))
    return 0

"""Two card games of 1991 on an emulated PC. With no command, a menu offers both."""

import argparse

from retro.options import add_house_options, add_play_options, house_settings
from retro.programs import monte_carlo, red_or_black
from retro.session.menu import offer_games
from retro.session.start import recorder_for, session_for


def configure(parser: argparse.ArgumentParser) -> None:
    add_house_options(parser)
    add_play_options(parser)


def run(args: argparse.Namespace) -> int:
    games = [monte_carlo(), red_or_black(**house_settings(args))]
    with session_for(args, *games) as session:
        offer_games(session, games, recorder_for(args))
    return 0

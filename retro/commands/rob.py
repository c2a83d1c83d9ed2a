"""Red Or Black: Trente et Quarante as a monthly tournament for a BBS's callers."""

import argparse

from retro.options import add_house_options, add_play_options, house_settings
from retro.programs import red_or_black
from retro.session.start import play


def configure(parser: argparse.ArgumentParser) -> None:
    add_house_options(parser)
    add_play_options(parser)


def run(args: argparse.Namespace) -> int:
    return play(red_or_black(**house_settings(args)), args)

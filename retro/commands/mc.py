"""Monte Carlo: a solitaire of neighbouring pairs."""

import argparse

from retro.options import add_play_options, deal_number
from retro.programs import monte_carlo
from retro.session.start import play


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lcd", action="store_true", help="/LCD: high-contrast greys")
    parser.add_argument("--deal", metavar="N", type=deal_number, help="play this numbered deal")
    parser.add_argument("--winnable", action="store_true", help="deal only games that can be won")
    add_play_options(parser)


def run(args: argparse.Namespace) -> int:
    return play(monte_carlo(lcd=args.lcd, deal=args.deal, winnable=args.winnable), args)

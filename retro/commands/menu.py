"""Card games of 1991 on an emulated PC. With no command, a menu offers them all."""

import argparse

from retro.commands.options import add_play_options, play_settings
from retro.commands.parser import Parser
from retro.programs import catalogue
from retro.programs.invocation import Invocation
from retro.session.start import Plan, play


def configure(parser: Parser) -> None:
    add_play_options(parser)
    parser.add_programs(catalogue.installed())


def plan(args: argparse.Namespace) -> Plan:
    games = [*args.programs, *map(Invocation, catalogue.listed_in(args.data))]
    return Plan(play_settings(args), games, has_menu=True)


def run(args: argparse.Namespace) -> int:
    return play(plan(args))

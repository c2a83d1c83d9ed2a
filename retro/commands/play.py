"""The command of any one program: `retro NAME`."""

import argparse

from retro.commands.options import add_play_options, play_settings
from retro.commands.parser import Parser
from retro.programs.program import Program
from retro.session.start import Plan, play


def program_parser(command: str, program: Program, description: str | None) -> Parser:
    parser = Parser(command, description, lambda args: play(plan(args)), plan)
    add_play_options(parser)
    parser.add_programs([program], alone=True)
    return parser


def plan(args: argparse.Namespace) -> Plan:
    return Plan(play_settings(args), args.programs)

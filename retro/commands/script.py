"""`retro.run`: the games' options and wiring, for someone else's script."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from retro.commands.options import add_play_options
from retro.commands.parser import Parser
from retro.failure import exit_status
from retro.programs.program import Program
from retro.session.start import play


def run_program(program: Program, argv: Sequence[str] | None) -> int:
    script = Path(sys.argv[0])

    def play_or_replay(args: argparse.Namespace) -> int:
        if args.replay is None:
            if args.headless:
                parser.error("--headless needs --replay")
            return play(args.programs[0], args)
        from retro.session import recording

        return recording.replay(args.replay, args.programs[0], args)

    def work() -> int:
        parser.add_programs([replace(program, title=program.title or script.stem)], alone=True)
        return parser.run(parser.parse(sys.argv[1:] if argv is None else argv))

    parser = Parser(script.name, program.summary or program.main.__doc__, play_or_replay)
    add_play_options(parser)
    parser.add_argument("--replay", metavar="FILE", type=Path, help="play back a journal")
    parser.add_argument("--headless", action="store_true", help="replay at once, showing nothing")
    return exit_status(script.name, work)

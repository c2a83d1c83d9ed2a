"""The command of someone's script that calls `retro.run`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from retro.commands.options import add_play_options, display_settings
from retro.commands.parser import Parser
from retro.commands.play import plan
from retro.failure import exit_status
from retro.programs.program import Program
from retro.programs.values import user_path
from retro.session.replay import replay
from retro.session.start import play


def run_script(program: Program, argv: Sequence[str] | None) -> int:
    script = Path(sys.argv[0])
    program = replace(program, title=program.title or script.stem)

    def work() -> int:
        parser = Parser(script.name, program.summary or program.main.__doc__, lambda args: 0)
        add_play_options(parser)
        parser.add_argument("--replay", metavar="FILE", type=user_path, help="play back a journal")
        parser.add_argument(
            "--headless", action="store_true", help="replay at once, showing nothing"
        )
        parser.add_programs([program], alone=True)
        args = parser.parse(sys.argv[1:] if argv is None else argv)
        if args.replay:
            return replay(args.replay, program, display_settings(args), args.headless)
        if args.headless:
            parser.error("--headless needs --replay")
        return play(plan(args))

    return exit_status(script.name, work)

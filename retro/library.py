"""`retro.run`: the games' options and wiring, for someone else's program."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from hal import Machine
from retro.failure import exit_status
from retro.options import Parser, add_play_options
from retro.programs import Program
from retro.session.start import play


def run_program(
    main: Callable[[Machine], object], title: str | None, fossil: bool, argv: Sequence[str] | None
) -> int:
    script = Path(sys.argv[0])
    program = Program(title or script.stem, main, fossil)
    parser = Parser(script.name, main.__doc__)
    add_play_options(parser)
    parser.add_argument("--replay", metavar="FILE", type=Path, help="play back a journal")
    parser.add_argument("--headless", action="store_true", help="replay at once, showing nothing")

    def work() -> int:
        args = parser.parse(sys.argv[1:] if argv is None else argv)
        if args.replay is None:
            if args.headless:
                parser.error("--headless needs --replay")
            return play(program, args)
        from retro.session import recording

        return recording.replay(recording.load(args.replay), program, args)

    return exit_status(script.name, work)

"""The command line: pick a command, and load only that."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from retro import __version__
from retro.commands.options import add_play_options
from retro.commands.parser import Parser
from retro.failure import UsageError, complain, exit_status
from retro.programs import catalogue
from retro.programs.catalogue import COMMANDS


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # it may lack the letters of some name
        sys.stdout.reconfigure(errors="replace")
    try:
        return exit_status("retro", lambda: _dispatch(words))
    except Exception as error:
        if os.environ.get("RETRO_TRACEBACK"):
            raise
        # Under a BBS, standard error may reach the caller.
        complain("retro", f"internal error: {error!r}; set RETRO_TRACEBACK=1 and report it")
        return 1


def parser_for(name: str) -> Parser:
    """For a command, a program, or with no name the menu. `parser.run(args)` does the work."""
    if name and name not in COMMANDS:
        return _program_parser(name)
    command = import_module(f"retro.commands.{name.replace('-', '_') or 'menu'}")
    parser = Parser(f"retro {name}".strip(), command.__doc__, command.run)
    if not name:
        listing = "".join(f"\n  {name:<12} {summary}" for name, summary in _summaries().items())
        parser.description = f"{command.__doc__}\n\ncommands (each has --help):{listing}"
        parser.usage = "retro [COMMAND] [options]"
    command.configure(parser)
    return parser


def _program_parser(name: str) -> Parser:
    from retro.session.start import play

    if not (program := catalogue.find(name)):
        raise UsageError(f"there is no command {name!r}; try one of {', '.join(_summaries())}")
    description = ". ".join(filter(None, [program.title, program.summary])) + "."
    parser = Parser(f"retro {name}", description, lambda args: play(args.programs[0], args))
    add_play_options(parser)
    parser.add_programs([program], alone=True)
    return parser


def _summaries() -> dict[str, str]:
    return {program.name: f"play {program.title}" for program in catalogue.installed()} | COMMANDS


def _dispatch(words: list[str]) -> int:
    parser = parser_for(words.pop(0) if words and not words[0].startswith(("-", "/")) else "")
    parser.add_argument("--version", action="version", version=f"retro-hal {__version__}")
    return parser.run(parser.parse(words))

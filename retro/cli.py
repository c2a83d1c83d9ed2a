"""The command line: pick a command, and load only that."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from retro.commands.options import add_data_option, add_play_options, handover
from retro.commands.parser import Parser
from retro.commands.play import program_parser
from retro.door.log import log_failure
from retro.failure import Failure, UsageError, complain, exit_status
from retro.programs import catalogue
from retro.programs.catalogue import COMMANDS
from retro.programs.program import Program
from retro.version import __version__


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # it may lack the letters of some name
        sys.stdout.reconfigure(errors="replace")
    try:
        return exit_status("retro", lambda: _dispatch(words))
    except Exception as error:
        if os.environ.get("RETRO_TRACEBACK"):
            raise
        from retro.programs.tracebacks import programs_traceback

        if traceback := programs_traceback(error):
            complain("retro", "the program has failed; show its author the lines above", traceback)
        else:  # Under a BBS, standard error may reach the caller.
            complain("retro", f"internal error: {error!r}; set RETRO_TRACEBACK=1 and report it")
        return 1


def parser_for(name: str, words: Sequence[str] = ()) -> Parser:
    """For a command, a program, or with no name the menu. `parser.run(args)` does the work.

    The `words` are needed to find a DOS program, which is listed in the data folder.
    """
    if name and name not in COMMANDS:
        return _program_parser(name, words)
    command = import_module(f"retro.commands.{name.replace('-', '_') or 'menu'}")
    parser = Parser(
        f"retro {name}".strip(), command.__doc__, command.run, getattr(command, "plan", None)
    )
    if not name:
        listing = "".join(f"\n  {name:<12} {summary}" for name, summary in _summaries().items())
        parser.description = f"{command.__doc__}\n\ncommands (each has --help):{listing}"
        parser.usage = "retro [COMMAND] [options]"
    command.configure(parser)
    return parser


def _program_parser(name: str, words: Sequence[str]) -> Parser:
    if not (program := catalogue.find(name) or _listed(name, words)):
        raise UsageError(f"there is no command {name!r}; try one of {', '.join(_summaries())}")
    description = ". ".join(filter(None, [program.title, program.summary])) + "."
    return program_parser(f"retro {name}", program, description)


def _listed(name: str, words: Sequence[str]) -> Program | None:
    add_data_option(parser := Parser(f"retro {name}", None, lambda args: 0))
    data = parser.parse([it for it in words if it not in ("-h", "--help")], only_known=True).data
    return next((it for it in catalogue.listed_in(data) if it.name == name.lower()), None)


def _summaries() -> dict[str, str]:
    return {program.name: f"play {program.title}" for program in catalogue.installed()} | COMMANDS


def split_command(words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """The command's name, which is empty for the menu, and the words after it."""
    has_name = words and not words[0].startswith(("-", "/"))
    return (words[0], words[1:]) if has_name else ("", words)


def _dispatch(words: Sequence[str]) -> int:
    name, words = split_command(words)
    try:
        parser = parser_for(name, words)
    except UsageError:
        raise
    except Failure as failure:
        raise _logged_if_door(failure, name, words) from None
    parser.add_argument("--version", action="version", version=f"retro-hal {__version__}")
    return parser.run(parser.parse(words))


def _logged_if_door(failure: Failure, name: str, words: Sequence[str]) -> Failure:
    """A program did not load, so only the options that every program takes can be read."""
    add_play_options(parser := Parser(name, None, lambda args: 0))
    with suppress(UsageError):
        if handover(args := parser.parse(words, only_known=True)):
            log_failure(args.data / f"{name.upper()}.LOG", failure)
            return Failure(str(failure))  # without the traceback, which the caller might see
    return failure

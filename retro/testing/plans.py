"""Turns the words that a test gives into a plan, by the same parsers as the command line."""

from collections.abc import Sequence
from pathlib import Path

from retro.cli import parser_for, split_command
from retro.commands.play import program_parser
from retro.failure import UsageError
from retro.programs.program import Program
from retro.session.start import Plan

SEED, DAY = 1991, "1991-09-16"


def plan_for(words: Sequence[object], data: Path) -> Plan:
    """The test's own --data, --seed and --date come later, and so replace ours."""
    first = words[0] if words else None
    try:
        if isinstance(first, Program) or callable(first):
            program = first if isinstance(first, Program) else Program(first)
            parser, options = program_parser("start", program, None), list(map(str, words[1:]))
        else:
            name, rest = split_command(list(map(str, words)))
            parser, options = parser_for(name, ["--data", str(data), *rest]), list(rest)
        if not parser.plan:
            raise ValueError(f"{parser.prog} plays no program; give a program's name, or run")
        return parser.plan(
            parser.parse(["--data", str(data), "--seed", str(SEED), "--date", DAY, *options])
        )
    except UsageError as error:
        raise ValueError(str(error)) from None

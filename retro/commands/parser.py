"""A command-line parser that knows DOS switches and the programs' own options."""

import argparse
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from retro.failure import Failure, UsageError
from retro.programs.invocation import Invocation
from retro.programs.program import Option, Program
from retro.programs.values import BadValue, user_path
from retro.session.start import Plan


class Parser(argparse.ArgumentParser):
    def __init__(
        self,
        prog: str,
        description: str | None,
        run: Callable[[argparse.Namespace], int],
        plan: Callable[[argparse.Namespace], Plan] | None = None,
    ) -> None:
        """`run` does the command. One that plays a program can also just give its `plan`."""
        # No abbreviations, or a new option would break scripts that shorten an old one.
        super().__init__(
            prog,
            None,
            description,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.run, self.plan = run, plan
        self.words: Sequence[str] = ()  # the last that were parsed
        self._switches: dict[str, Option] = {}
        self._programs: list[Program] = []
        self._has_command_line = self._needs_command_line = False

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")

    def action_of(self, flag: str) -> argparse.Action | None:
        return self._option_string_actions.get(flag)

    def add_options(self, heading: str, *options: Option, prefix: str = "") -> None:
        group = self.add_argument_group(heading.replace("%", "%%"))
        for option in options:
            how: dict[str, Any] = {"action": "store_true"}
            switch = option.switch
            if option.type is not None:
                words = option.type if isinstance(option.type, Mapping) else None
                metavar = f"{{{','.join(words)}}}" if words else option.metavar
                how = {"type": _converter(option, keeps_text=bool(prefix)), "metavar": metavar}
                switch += option.metavar.lower() * bool(switch)
            help = ": ".join(filter(None, [switch, option.help])).replace("%", "%%")
            group.add_argument(option.flag, dest=prefix + option.name, help=help, **how)
            if option.switch:
                self._switches[option.switch.upper()] = option

    def add_programs(self, programs: Sequence[Program], alone: bool = False) -> None:
        """Add their options last. `parse` gives an `Invocation` of each, as `args.programs`.

        If two programs want `--level`, the second is offered as `--NAME-level`, with no switch.
        """
        for program in programs:
            options = [self._made_unique(option, program, alone) for option in program.options]
            self.add_options(program.title, *options, prefix=f"{program.name}.")
        self._programs += programs

    def _made_unique(self, option: Option, program: Program, alone: bool) -> Option:
        if option.flag in (*self._option_string_actions, "--version"):  # the command adds it last
            taken, option = option.flag, replace(option, flag=f"--{program.name}{option.flag[1:]}")
        elif option.switch.upper() in self._switches:
            taken = option.switch
        else:
            return option
        if alone:
            raise Failure(f"every program has {taken}; rename that option of {program.title}")
        return replace(option, switch="")

    def add_command_line(self, help: str, is_needed: bool = True) -> None:
        """The first word that is no option, and all after it, become `args.command_line`."""
        self.add_argument("command_line", metavar="PROGRAM [ARGS...]", nargs="?", help=help)
        self._has_command_line, self._needs_command_line = True, is_needed

    def parse(self, words: Sequence[str], only_known: bool = False) -> argparse.Namespace:
        self.words = words
        takes_value = {name for a in self._actions if a.nargs != 0 for name in a.option_strings}
        # In `--dta /tmp/x` the error must name --dta, so /tmp/x must not be read as a DOS switch.
        takes_value |= {
            word for word in words if word.startswith("--") and word[2:] and "=" not in word
        } - {*self._option_string_actions}
        has_positionals = any(not action.option_strings for action in self._actions)
        command_line: Sequence[str] = ()
        if self._has_command_line:
            start = self._start_of_command_line(words, takes_value)
            words, command_line, has_positionals = words[:start], words[start:], False
            command_line = command_line[1:] if command_line[:1] == ["--"] else command_line
        if only_known:
            known = tuple(self._switches)
            words = [
                word
                for before, word in zip(["", *words], words, strict=False)
                if before in takes_value or word[:1] != "/" or word.upper().startswith(known)
            ]
        parse = (lambda words: self.parse_known_args(words)[0]) if only_known else self.parse_args
        args = parse(
            [
                self._long_option(word)
                if word.startswith("/") and before not in takes_value and not has_positionals
                else word
                for before, word in zip(["", *words], words, strict=False)
            ]
        )
        if self._has_command_line:
            args.command_line = command_line
            if self._needs_command_line and not command_line:
                self.error("name the program to run")
        args.programs = [_invocation(program, args) for program in self._programs]
        return args

    def _start_of_command_line(self, words: Sequence[str], takes_value: set[str]) -> int:
        for place, (before, word) in enumerate(zip(["", *words], words, strict=False)):
            is_option = word.startswith("-") and word != "--"
            if not (
                is_option or before in takes_value or self._is_switch(word, words[place + 1 :])
            ):
                return place
        return len(words)

    def _is_switch(self, word: str, later: Sequence[str]) -> bool:
        """/Pnode1 is a switch, but /pub/GAME.EXE is a program, though it starts in the same way."""
        is_program = os.path.isfile(word) or word.lower().endswith((".com", ".exe", ".bat"))
        if not self._needs_command_line:
            return word.startswith("/") and not is_program
        return bool(later) and not is_program and word.upper().startswith(tuple(self._switches))

    def _long_option(self, word: str) -> str:
        for switch in sorted(self._switches, key=len, reverse=True):
            option = self._switches[switch]
            if word.upper() == switch and option.type is None:
                return option.flag
            if word.upper() == switch:
                self.error(f"{word} needs its value straight after it, with no space")
            # /tmp/node1 is a path whose /P was forgotten, and not a number of turns.
            fits = option.type in (str, Path, user_path) or "/" not in word[1:]
            if option.type is not None and word.upper().startswith(switch) and fits:
                return f"{option.flag}={word[len(switch) :]}"
        self.error(f"there is no switch {word}")


def _invocation(program: Program, args: argparse.Namespace) -> Invocation:
    values, typed = {}, {}
    for option in program.options:
        if given := getattr(args, f"{program.name}.{option.name}"):
            typed[option.name], values[option.name] = ("", True) if given is True else given
    return Invocation(program, values, typed)


def _converter(option: Option, keeps_text: bool) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            value = option.value_of(text)
        except ValueError as error:
            raise BadValue(str(error)) from None
        return (text, value) if keeps_text else value

    return convert

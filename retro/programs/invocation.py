"""A program together with the values of its options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from games.kit.log import LOG_FILE
from hal import Machine
from retro.programs.program import Program


@dataclass(frozen=True)
class Invocation:
    program: Program
    given: Mapping[str, Any] = field(default_factory=dict)  # by the options' names
    # The text of each option that was given. Unlike a value, it can go into a file or a process.
    typed: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def as_typed(cls, program: Program, typed: Mapping[str, str]) -> Self:
        options = [option for option in program.options if option.name in typed]
        return cls(program, {it.name: it.value_of(typed[it.name]) for it in options}, typed)

    @property
    def settings(self) -> dict[str, Any]:
        """The value of every option."""
        return {option.name: option.default for option in self.program.options} | dict(self.given)

    @property
    def log_file(self) -> str:
        name = self.program.name.upper()
        return self.program.log_file or (f"{name}.LOG" if name else LOG_FILE)

    def start(self, pc: Machine) -> object:
        return self.program.main(pc, **self.settings)

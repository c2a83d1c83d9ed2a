"""The `retro` command. `run`, `Program` and `Option` are public; the modules are internal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NoReturn

from retro.kit_finder import find_our_kit

find_our_kit()  # Every module below needs the kit.

from retro.programs.program import Option, Program  # noqa: E402

if TYPE_CHECKING:
    from hal import Machine

__version__ = "0.3.0"
__all__ = ["Option", "Program", "run"]


def run(
    main: Callable[[Machine], object] | Program,
    *,
    title: str | None = None,
    fossil: bool = False,
    argv: Sequence[str] | None = None,
) -> NoReturn:
    """Run `main(pc)` in a window, on a line or as a door, as the command line says; then exit.

    The program uses the screen, keyboard and mouse, and they are mirrored down any line. With
    `fossil`, it talks through INT 14h instead, and without a line a terminal is at the far end.
    """
    from retro.commands.play import run_script

    program = main if isinstance(main, Program) else Program(main, title=title or "", fossil=fossil)
    raise SystemExit(run_script(program, argv))

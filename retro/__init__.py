"""The `retro` command. `run`, `Program` and `Option` are public; the modules are internal."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from hal import Frame, Machine
from hal.hosts.display import has_display
from retro.kit_finder import find_our_kit
from retro.version import __version__ as __version__

find_our_kit()  # Every module below needs the kit.

from retro.programs.program import Option, Program  # noqa: E402

__all__ = ["Option", "Program", "run"]

_NOTEBOOK_SECONDS = 5


def run(
    main: Callable[[Machine], object] | Program,
    *,
    title: str | None = None,
    fossil: bool = False,
    argv: Sequence[str] | None = None,
) -> Frame | None:
    """Run `main(pc)` in a window, on a line or as a door, as the command line says; then exit.

    The program uses the screen, keyboard and mouse, and they are mirrored down any line. With
    `fossil`, it talks through INT 14h instead, and without a line a terminal is at the far end.
    In a notebook or the REPL there is no command line to read, and it returns. A notebook with
    no display gets the frame of the program's first seconds, to show in place of a window.
    """
    from retro.commands.script import run_script

    program = main if isinstance(main, Program) else Program(main, title=title or "", fossil=fossil)
    if not _is_interactive():
        raise SystemExit(run_script(program, argv))
    if "ipykernel" in sys.modules and not has_display():
        from retro.testing import start

        with start(program, *argv or []) as game:
            game.wait(_NOTEBOOK_SECONDS)
            return game.frame()
    with suppress(SystemExit):
        run_script(program, argv or [])
    return None


def _is_interactive() -> bool:
    """The REPL, IPython and its notebooks all define a prompt. A script under -i has none yet."""
    return hasattr(sys, "ps1") or "ipykernel" in sys.modules

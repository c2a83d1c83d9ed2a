"""Who is playing and on what terms: what a 1991 door learnt from its drop file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from hal import Machine


def _discard(text: str) -> None:
    pass


@dataclass(frozen=True)
class Replay:
    """What a program must know of a journal, so that its keys and clicks keep their meanings."""

    edition: int  # the `Program.edition` that was recorded
    had_graphics: bool  # It may now be shown as text, though its clicks were on graphics.


@dataclass(frozen=True, kw_only=True)
class Call:
    """One visit by one player, at a window or on a line."""

    user: str | None = None  # identifies the player once case-folded; None if nobody said
    alias: str | None = None  # shown in place of `user`
    minutes: float | None = None  # time left when the machine started
    idle_seconds: float | None = None
    ansi: bool = True
    graphics: bool = True  # whether pixels reach the player, or only text
    baud: int | None = None
    data: Path = Path()
    seed: int = 0
    animates: bool = True  # False where frames of motion would only delay the last picture
    at_console: bool = False  # The player has this machine's own window, which closes at the end.
    node: int | None = None  # the board's number for this line
    drop_file: Path | None = None  # the BBS's own, if one has started us
    board: str = ""  # the name of the board that was called, if `retro serve` has been given one
    sysop: str = ""
    restarted: bool = False  # `main` has run before in this visit, and was ended by a `Quit`
    replay: Replay | None = None  # None unless the input comes from a journal
    # Adds a line to the program's log, where the sysop reads it and the caller cannot.
    log: Callable[[str], None] = field(default=_discard, compare=False, repr=False)

    @property
    def name(self) -> str | None:
        """What to call the player on screen."""
        return self.alias or self.user

    @staticmethod
    def of(pc: Machine) -> Call:
        """The call that `retro.run` connected to this machine, or a local player's."""
        return pc.kept(Call) or Call()

    def connect(self, pc: Machine) -> None:
        pc.keep(self)

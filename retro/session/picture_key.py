"""Ctrl-T: the key that changes between graphics, text and plain text."""

from games.kit.call import Call
from hal import Machine
from hal.hosts.mirror import Mirror
from hal.screens.door import DoorScreen
from hal.screens.kinds import ANSI, SCREENS, TILES, ScreenKind
from hal.screens.terminal import Terminal
from retro.data.picture_store import Choice, recall, remember
from retro.programs.program import Program
from retro.session.connection import Connection
from retro.session.ending import Restart

_SECONDS_BETWEEN_CHANGES = 0.25  # each one is a write to the disk, and a held key repeats


class ViewChanged(Restart):
    """The player wants the program's other view."""


class Chooser:
    """The player's choice during one call. It is read and saved once we know who they are."""

    def __init__(self, connection: Connection, screen: str) -> None:
        self.choice = Choice()
        self._folder = connection.call.data
        self._user: str | None = None
        self._has_chosen = False
        named = SCREENS.get(screen)
        self._insists_on_graphics = bool(named and named.pixels and not connection.is_door)

    def introduce(self, call: Call) -> None:
        if (user := call.user or "") == self._user:
            return
        self._user, self._folder = user, call.data
        if self._has_chosen:  # at the log-in or the menu
            remember(self._folder, user, self.choice)
        else:
            self.choice = recall(self._folder, user)
            if self._insists_on_graphics:
                self.choice = self.choice._replace(text=False)

    def step(self, presses: int, has_graphics: bool) -> None:
        for _ in range(presses):
            self.choice, self._has_chosen = self.choice.next(has_graphics), True
        if self._user is not None:
            remember(self._folder, self._user, self.choice)


def has_picture_key(
    program: Program, connection: Connection, screen: str, best: ScreenKind
) -> bool:
    """False where the key has nothing to change, or the program may need it."""
    if not best.colour or program.owns_terminal:
        return False
    if best is TILES and not (program.fossil or program.has_text_view):
        return False  # the picture is exact already
    if connection.is_door or connection.charset == "auto":
        return True
    # A script that is given a character set may be talking to a device, which needs every byte.
    return screen == "auto" and bool(program.name or not program.fossil)


class Presentation:
    """How one run of a program is shown: at the terminal's best, or as the player chose."""

    def __init__(
        self, program: Program, terminal: Terminal, best: ScreenKind, chooser: Chooser | None
    ) -> None:
        """Without a `chooser` the key is not in use."""
        self._program, self._terminal, self._best, self._chooser = program, terminal, best, chooser
        self._has_graphics = best.pixels and not program.fossil
        self._shown = self.kind, self.terminal
        self._next_change_at = 0.0

    @property
    def kind(self) -> ScreenKind:
        wants_text = self._chooser and self._chooser.choice.text
        return ANSI if self._has_graphics and wants_text else self._best

    @property
    def terminal(self) -> Terminal:
        return self._terminal._replace(plain=bool(self._chooser and self._chooser.choice.plain))

    def learn_suits(self, suits: bool | None) -> None:
        if suits is not None:
            self._terminal = self._terminal._replace(suits=suits)

    def keep_up(self, pc: Machine, output: Mirror | DoorScreen) -> None:
        """Obey the key, and show any change. Call it in every slice."""
        if pc.now < self._next_change_at:
            return
        presses, output.picture_keys = output.picture_keys, 0
        # A replay must not start again, and it belongs to no player.
        if presses and self._chooser and not Call.of(pc).replay:
            self._chooser.step(presses, self._has_graphics)
            self._next_change_at = pc.now + _SECONDS_BETWEEN_CHANGES
        kind, terminal = wanted = self.kind, self.terminal
        if wanted == self._shown:
            return
        if isinstance(output, DoorScreen):
            # The redrawing must not land inside an escape sequence, nor pile up unsent.
            if not pc.buffers.drained:
                return
            output.redraw(terminal)
        elif self._program.has_text_view and kind is not self._shown[0]:
            raise ViewChanged
        else:
            output.change_screen(kind, terminal)
        self._shown = wanted
        pc.keep(terminal)

"""What only some terminals can do: report clicks, play music and show bright backgrounds."""

from games.kit import ansi
from games.kit.ansi import Colour
from hal import Machine
from hal.ansi import writer
from hal.screens.terminal import Terminal


class Abilities:
    """Each method returns the bytes to send, which are none if the terminal lacks the ability."""

    def __init__(self, pc: Machine, has_ansi: bool) -> None:
        self._pc = pc
        self._has_ansi = has_ansi
        self._reports_clicks = self._is_in_ice_mode = False

    @property
    def terminal(self) -> Terminal:
        return Terminal.of(self._pc) if self._has_ansi else Terminal()

    def ask_for_clicks(self) -> bytes:
        was_on, self._reports_clicks = self._reports_clicks, self.terminal.mouse
        return writer.MOUSE_ON * (self._reports_clicks and not was_on)

    def music(self, tune: str) -> bytes:
        return b"\x1b[|%s\x0e" % ansi.encode(tune) if self.terminal.music else b""

    def enter_ice_mode(self) -> bytes:
        was_on, self._is_in_ice_mode = self._is_in_ice_mode, self._has_ice
        return writer.ICE_ON * (self._is_in_ice_mode and not was_on)

    def select(self, foreground: Colour, background: Colour) -> bytes:
        """As `writer.select`. A bright background turns dark where it cannot be shown."""
        if background > Colour.GREY and not self._has_ice:
            if self.terminal.bright_codes:
                return writer.select(foreground, background, bright_codes=True)
            background = Colour(background & 7)
        return writer.select(foreground, background)

    def stop_clicks(self) -> bytes:
        return writer.MOUSE_OFF * self._reports_clicks

    def leave_ice_mode(self) -> bytes:
        return writer.ICE_OFF * self._is_in_ice_mode

    @property
    def _has_ice(self) -> bool:
        """The terminals that play music are SyncTERM and our own, and both have iCE mode."""
        return self.terminal.music

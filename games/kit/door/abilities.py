"""What only some terminals can do: report clicks, play music and show bright backgrounds."""

from games.kit import ansi
from games.kit.ansi import Colour
from hal import Machine
from hal.screens.probe import Terminal

_CLICKS_ON, _CLICKS_OFF = b"\x1b[?1000h\x1b[?1006h", b"\x1b[?1006l\x1b[?1000l"
# Mode 33 makes blink mean a bright background. SyncTERM goes on blinking unless 35 is set too.
_ICE_ON, _ICE_OFF = b"\x1b[?33h\x1b[?35h", b"\x1b[?35l\x1b[?33l"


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
        return _CLICKS_ON * (self._reports_clicks and not was_on)

    def music(self, tune: str) -> bytes:
        return b"\x1b[|%s\x0e" % ansi.encode(tune) if self.terminal.music else b""

    def enter_ice_mode(self) -> bytes:
        was_on, self._is_in_ice_mode = self._is_in_ice_mode, self._has_ice
        return _ICE_ON * (self._is_in_ice_mode and not was_on)

    def select(self, foreground: Colour, background: Colour) -> bytes:
        """As `ansi.select`. A bright background turns dark where it cannot be shown."""
        dark = ansi.select(foreground, Colour(background & 7))
        if background <= Colour.GREY:
            return dark
        if self._has_ice:
            return dark[:-1] + b";5m"
        if self.terminal.bright_codes:
            return dark[:-1].replace(b";4", b";10") + (b"m" if b";4" in dark else b";100m")
        return dark

    def stop_clicks(self) -> bytes:
        return _CLICKS_OFF * self._reports_clicks

    def leave_ice_mode(self) -> bytes:
        return _ICE_OFF * self._is_in_ice_mode

    @property
    def _has_ice(self) -> bool:
        """The terminals that play music are SyncTERM and our own, and both have iCE mode."""
        return self.terminal.music

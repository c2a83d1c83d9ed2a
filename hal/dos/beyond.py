"""Says so, in one line, when a program wants hardware that this PC lacks."""

from collections.abc import Callable

from hal.bios.video import VESA_MODES, VGA_MODES, VideoBios
from hal.device import Device
from hal.dos.errors import Crash

VGA = "needs a VGA, and only an EGA is emulated; choose EGA or CGA in its set-up"
LOOKED_FOR_VGA = "looked for a VGA, found an EGA, and ended; if it needs a VGA, run it in DOSBox"
SOUND_CARD = "looked for a sound card, and there is none; for sound, choose the PC speaker"
PROTECTED_MODE = "asks for protected mode, which is not emulated; if it fails, run it in DOSBox"

_ADLIB, _SOUND_BLASTER_RESETS, _MPU_401 = 0x388, range(0x216, 0x270, 0x10), 0x331


class MissingHardware(Device):
    """Most programs look for a sound card or a VGA and then do without, so a look is no cause.

    It is named only when the run is over, and only if nothing graver was found.
    """

    def __init__(self, video: VideoBios, running: Callable[[], str], log: Callable[[str], None]):
        """`running` gives the name of the program that runs."""
        self._video, self._running, self._log = video, running, log
        self._sound_seeker = ""
        self._wants_vga_mode = self._has_named_vga = self._has_had_graphics = False
        ports = _ADLIB, *_SOUND_BLASTER_RESETS, _MPU_401
        self.writers = dict.fromkeys(ports, self._note_sound_port)
        video.report_modes_to(self._note_mode)

    def _note_sound_port(self, byte: int) -> None:
        self._sound_seeker = self._running()

    def _note_mode(self, mode: int, is_set: bool) -> None:
        self._wants_vga_mode = mode in VGA_MODES or mode >= VESA_MODES
        self._has_had_graphics |= is_set and not self._video.cells.is_text
        if self._wants_vga_mode and not self._has_named_vga:
            self._has_named_vga = True
            self._log(f"{self._running()} {VGA}")

    def note_lost_write(self) -> None:
        """A program may only be trying a mode. If it draws in it, there is nothing to see."""
        if self._wants_vga_mode:
            raise Crash(VGA)

    def report(self, has_ended_itself: bool) -> None:
        """The run is over, without a crash."""
        if self._has_named_vga and not self._has_had_graphics:
            return
        if not self._sound_seeker:  # it is no game, and text programs ask about the adapter too
            return
        gave_up = has_ended_itself and self._video.was_asked_for_vga and not self._has_had_graphics
        self._log(f"{self._sound_seeker} {LOOKED_FOR_VGA if gave_up else SOUND_CARD}")

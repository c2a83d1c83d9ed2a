"""What a window shows: a machine's own screen, or the far one's in `retro term`."""

from hal.ega.frame import Frame
from hal.machine import Machine

_LATE_SECONDS, _REFRESHES_WHEN_LATE = 0.02, 3


class WindowView:
    sound_in_hand = 0.025  # seconds; sound is this late, and has no gap if a turn is no later

    def __init__(self, pc: Machine) -> None:
        self.pc = pc

    def frame(self, pointer: bool = True) -> Frame:
        return self.pc.frame(pointer=pointer)

    def appearance(self) -> object:
        """A value that changes whenever the frame may have."""
        pc = self.pc
        blink = None if pc.ega.attributes.graphics else pc.beam.blink_phases()
        return pc.ega.changes, blink, pc.mouse.pointer

    @property
    def refresh(self) -> int | None:
        """The monitor's refreshes are counted here if the picture should change only once in each.

        A CPU gives hosts their turns in the middle of its drawing. Python draws between waits.
        """
        pc = self.pc
        if not pc.cpu or pc.clock.is_stopped:
            return None
        # On a host that cannot keep up, the program needs the time more than the picture does.
        is_late, retraces = pc.scheduler.clock.behind > _LATE_SECONDS, pc.beam.retraces
        return retraces - retraces % _REFRESHES_WHEN_LATE if is_late else retraces

    @property
    def border(self) -> tuple[int, int, int]:
        """The colour round the picture, as red, green and blue."""
        return self.pc.ega.border

    @property
    def draws_pointer(self) -> bool:
        return self.pc.mouse.shown

    @property
    def status(self) -> str:
        """A line of text below the picture."""
        return ""

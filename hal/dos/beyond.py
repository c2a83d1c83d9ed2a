"""Says so, in one line, when a program asks for hardware that this PC lacks."""

from collections.abc import Callable

from hal.bios.vectors import entry
from hal.bios.video import VGA_MODES
from hal.device import Device
from hal.dos.cpu import Cpu
from hal.dos.errors import Crash
from hal.machine import Machine
from hal.registers import Registers, linear

VGA = "needs a VGA, and only an EGA is emulated; choose EGA or CGA in its set-up"
SOUND_CARD = "asks for a sound card, and there is none; choose the PC speaker in its set-up"
PROTECTED_MODE = "asks for protected mode, which is not emulated; if it fails, run it in DOSBox"

_SET_VESA_MODE = 0x4F02
_SOUND_PORTS = (
    0x388,
    *range(0x216, 0x270, 0x10),
    0x331,
)  # AdLib, the Sound Blaster's reset, the MPU-401


def watch_for_requests(pc: Machine, cpu: Cpu, tell: Callable[[str], None]) -> None:
    video_bios = pc.routines.at(linear(*entry(0x10)))

    def stop() -> None:
        raise Crash(VGA)

    def watched_video_bios(regs: Registers) -> None:
        assert video_bios
        if (regs.ax & 0xFF7F) in VGA_MODES or regs.ax == _SET_VESA_MODE:
            # It may only be trying the mode. If it draws in it, there would be nothing to see.
            tell(VGA)
            cpu.video.on_lost_write = stop
            return
        if regs.ax < 0x100:
            cpu.video.on_lost_write = lambda: None
        video_bios(regs)

    pc.vectors.install(0x10, watched_video_bios)
    no_card = Device()
    no_card.writers = dict.fromkeys(_SOUND_PORTS, lambda byte: tell(SOUND_CARD))
    pc.plug(no_card)

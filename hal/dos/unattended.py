"""What happens when a program waits for a key that nobody will press."""

from collections.abc import Callable

from hal.bios.vectors import entry
from hal.dos.errors import NoMoreKeys
from hal.machine import Machine
from hal.registers import Registers, linear

_ENTER = 0x1C0D
_LOOKS_A_PRESS = 20  # two seconds, in which a door's own interrupt handler may still supply a key
_MOST_ENTERS = 10


def end_waits_when(pc: Machine, keys_have_ended: Callable[[], bool]) -> None:
    """For keys that come from a file or a pipe."""

    def wait() -> None:
        if keys_have_ended():
            raise NoMoreKeys
        pc.wait(0.05, or_input=True)

    _before_each_read(pc, wait)


def press_enter(pc: Machine, tell: Callable[[str], None]) -> None:
    """For a door, which may stop at a message for the sysop while the caller sees nothing."""
    looks = 0

    def wait() -> None:
        nonlocal looks
        pc.wait(0.1)
        if pc.keyboard.peek(enhanced=True) is None and not pc.vectors.is_hooked(0x16):
            looks += 1
            if looks > _MOST_ENTERS * _LOOKS_A_PRESS:
                raise NoMoreKeys
            if looks % _LOOKS_A_PRESS == 0:
                tell(f"waited for a key on its own screen, and got Enter: {last_words(pc)}")
                pc.keyboard.interrupt(Registers(ah=0x05, cx=_ENTER))

    _before_each_read(pc, wait)


def last_words(pc: Machine) -> str:
    """The end of the text on the screen."""
    text = pc.bus.read(0xB8000, 4000)[::2].decode("cp437")
    return " ".join("".join(char if " " < char <= "~" else " " for char in text).split())[-400:]


def _before_each_read(pc: Machine, wait: Callable[[], None]) -> None:
    bios = pc.routines.at(linear(*entry(0x16)))

    def service(regs: Registers) -> None:
        assert bios
        while regs.ah in (0x00, 0x10) and pc.keyboard.peek(enhanced=bool(regs.ah)) is None:
            wait()
        bios(regs)

    pc.vectors.install(0x16, service)

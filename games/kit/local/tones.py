"""The PC speaker, through timer counter 2."""

from hal import Machine

Note = tuple[int, float]  # hertz, or 0 for a rest; seconds

_TIMER_HZ = 1_193_182
_COUNTER_2, _TIMER_CONTROL, _PORT_B = 0x42, 0x43, 0x61
_COUNTER_2_SQUARE_WAVE = 0xB6
_GATE_AND_DATA = 0x03


def sound(pc: Machine, hertz: int) -> None:
    """Start a tone, or with 0 stop it."""
    if not hertz:
        pc.outb(_PORT_B, pc.inb(_PORT_B) & ~_GATE_AND_DATA)
        return
    pc.outb(_TIMER_CONTROL, _COUNTER_2_SQUARE_WAVE)
    for byte in round(_TIMER_HZ / hertz).to_bytes(2, "little"):
        pc.outb(_COUNTER_2, byte)
    pc.outb(_PORT_B, pc.inb(_PORT_B) | _GATE_AND_DATA)

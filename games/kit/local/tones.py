"""The PC speaker, with single tones and with tunes in the notation of BASIC's PLAY."""

from numbers import Real

from hal import Machine
from hal.sound.music import MusicReader, first_mistake

Note = tuple[int, float]  # hertz, or 0 for a rest; seconds

_TIMER_HZ = 1_193_182
_COUNTER_2, _TIMER_CONTROL, _PORT_B = 0x42, 0x43, 0x61
_COUNTER_2_SQUARE_WAVE = 0xB6
_GATE_AND_DATA = 0x03
_LOWEST_HERTZ, _HIGHEST_HERTZ = 19, 32_767


def play(pc: Machine, tune: str, repeat: bool = False) -> float:
    """Start a tune in the background, and return its length in seconds.

    It interrupts a tune that repeats, which then goes on. An empty tune stops all music.
    """
    if not isinstance(tune, str):
        raise TypeError(f'a tune must be a str such as "L8 CEG", not {tune!r}')
    if mistake := first_mistake(tune):
        raise ValueError(f"PLAY has no command {mistake!r}")
    notes = list(MusicReader().notes(tune))
    pc.play(notes, repeat=repeat)
    return sum(seconds for _, seconds in notes)


def sound(pc: Machine, hertz: float) -> None:
    """Start a tone, or with 0 stop it."""
    if not isinstance(hertz, Real):
        raise TypeError(f"hertz must be a number, not {hertz!r}")
    if hertz and not _LOWEST_HERTZ <= hertz <= _HIGHEST_HERTZ:
        raise ValueError(f"the speaker plays {_LOWEST_HERTZ} to {_HIGHEST_HERTZ} Hz, not {hertz}")
    if not hertz:
        pc.outb(_PORT_B, pc.inb(_PORT_B) & ~_GATE_AND_DATA)
        return
    pc.outb(_TIMER_CONTROL, _COUNTER_2_SQUARE_WAVE)
    for byte in round(_TIMER_HZ / hertz).to_bytes(2, "little"):
        pc.outb(_COUNTER_2, byte)
    pc.outb(_PORT_B, pc.inb(_PORT_B) | _GATE_AND_DATA)

"""ANSI music: the language of BASIC's PLAY statement."""

import re
from collections.abc import Iterator

_COMMAND = re.compile(r"(M[NLSFB]|[A-G][#+-]?|[OLTPN<>])(\d{0,3})(\.{0,4})")
_SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))
_SOUNDING_PART = {"MN": 7 / 8, "ML": 1.0, "MS": 3 / 4}
_NUMBERS = {
    "O": range(7),
    "L": range(1, 65),
    "P": range(1, 65),
    "T": range(32, 256),
    "N": range(85),
}
_CONCERT_A = 2 * 12 + 9  # GW-BASIC sounds 440 Hz for A in octave 2


def first_mistake(tune: str) -> str:
    """The first command that BASIC would refuse, if any. A terminal just passes over them."""
    rest = "".join(tune.upper().replace(";", "").split())
    while rest:
        if not (command := _COMMAND.match(rest)):
            return rest[0]
        name, digits, _ = command.groups()
        allowed = _NUMBERS.get(name, range(1, 65) if name[0] in _SEMITONES else range(0))
        if int(digits) not in allowed if digits else name in _NUMBERS:
            return command[0]
        rest = rest[command.end() :]
    return ""


class MusicReader:
    """Octave, length, tempo and style carry over from one tune to the next."""

    def __init__(self) -> None:
        self._octave, self._length, self._tempo, self._sounding = 4, 4, 120, 7 / 8

    def notes(self, tune: str) -> Iterator[tuple[float, float]]:
        """Hertz, 0 for a rest, and seconds."""
        for name, digits, dots in _COMMAND.findall("".join(tune.upper().split())):
            number = int(digits or 0)
            if name[0] in _SEMITONES:
                accidental = {"#": 1, "+": 1, "-": -1}.get(name[1:], 0)
                note = self._octave * 12 + _SEMITONES[name[0]] + accidental
                yield from self._sound(note, number, dots)
            elif name == "N":
                yield from self._sound(min(number, 84) - 1 if number else None, 0, dots)
            elif name == "P":
                yield from self._sound(None, number, dots)
            elif name in "O<>":
                wanted = {"O": number, "<": self._octave - 1, ">": self._octave + 1}[name]
                self._octave = max(0, min(wanted, 6))
            elif name == "L":
                self._length = max(1, min(number, 64))
            elif name == "T":
                self._tempo = max(32, min(number, 255))
            else:
                self._sounding = _SOUNDING_PART.get(name, self._sounding)

    def _sound(self, note: int | None, length: int, dots: str) -> Iterator[tuple[float, float]]:
        seconds = 240 / self._tempo / (min(length, 64) or self._length) * 1.5 ** len(dots)
        sounding = 0 if note is None else seconds * self._sounding
        if note is not None:
            yield 440 * 2 ** ((note - _CONCERT_A) / 12), sounding
        if sounding < seconds:
            yield 0, seconds - sounding

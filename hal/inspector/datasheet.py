"""How to say a register's value in the words of its data sheet."""

from collections.abc import Callable

Field = Callable[
    [int], str
]  # what some bits of the register mean; empty if there is nothing to say


class Register:
    def __init__(self, name: str, *fields: Field) -> None:
        self.name, self._fields = name, fields

    def meaning(self, value: int) -> str:
        return ", ".join(filter(None, (field(value) for field in self._fields)))


def flag(bit: int, if_set: str, if_clear: str = "") -> Field:
    return lambda value: if_set if value >> bit & 1 else if_clear


def choice(low_bit: int, *meanings: str) -> Field:
    """A field of one, two or three bits, with a meaning for each of its values."""
    return lambda value: meanings[(value >> low_bit) % len(meanings)]


def number(low_bit: int, width: int, text: str, plus: int = 0) -> Field:
    """A field that is a number, which goes in place of the braces in `text`."""
    return lambda value: text.format((value >> low_bit) % (1 << width) + plus)


def listed(noun: str, bits: int) -> str:
    """The bits that are set, as in "planes 0 and 3"."""
    numbers = [str(bit) for bit in range(16) if bits >> bit & 1]
    if len(numbers) < 2:
        return f"{noun} {numbers[0]}" if numbers else f"no {noun}"
    return f"{noun}s {', '.join(numbers[:-1])} and {numbers[-1]}"


def planes(text: str) -> Field:
    return lambda value: text.format(
        "all planes" if value & 0x0F == 0x0F else listed("plane", value & 0x0F)
    )


def dots(byte: int) -> str:
    """A byte as eight pixels, the leftmost first."""
    return f"{byte:08b}".replace("0", "·").replace("1", "■")


def character(byte: int) -> str:
    return repr(chr(byte)) if 0x20 <= byte < 0x7F else ""


def by_name(*registers: Register) -> dict[str, Register]:
    return {register.name: register for register in registers}

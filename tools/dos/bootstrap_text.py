"""Builds the text with which `retro dos-tools --send` puts a first program on a bare DOS PC.

Its first line is a program made of printable characters. Its second is what that program reads.
"""

import tempfile
from itertools import product
from pathlib import Path

from retro.commands.dos_tools.bootstrap import spelt
from tools.dosbox.launch import EmulatorError, assemble

_SOURCE = Path(__file__).with_name("bootstrap")
_SAFE = bytes(byte for byte in range(ord("!"), 0x7F) if byte not in b"<>|%&\"'`")  # in a command
_FIRST_SUM = ord("A")  # the high byte of KEY in stub.asm


def _assembled(name: str, **defined: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "stage"
        assemble(_SOURCE / name, output, *(f"-D{key}={value}" for key, value in defined.items()))
        return output.read_bytes()


def _in_threes(code: bytes) -> bytes:
    """The stub subtracts three characters from each byte to get the next."""
    by_sum = {sum(three) % 256: bytes(three) for three in product(_SAFE, _SAFE, b"!~")}
    befores = bytes([_FIRST_SUM]) + code
    return b"".join(by_sum[(a - b) % 256] for a, b in zip(befores, code, strict=False))


def bootstrap_text() -> bytes:
    saver = _assembled("saver.asm")
    loader = _assembled("loader.asm", SAVER_SIZE=len(saver))
    text = _in_threes(loader + b"\0")
    line = _assembled("stub.asm", LOADER_TEXT=len(text)).replace(b"?" * len(text), text)
    if 0 in loader or set(line) - set(_SAFE + b" "):
        raise EmulatorError(f"the bootstrap has a byte that cannot be typed: {line!r}")
    return line + b"\n" + spelt(saver) + b"\n"

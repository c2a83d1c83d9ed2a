"""pyte, a VT100 of any width, must show what our ANSI.SYS shows of the same bytes."""

import pyte
from hypothesis import given
from hypothesis import strategies as st

from hal import Machine
from hal.lines.ansi_sys import AnsiSysWays

PIECES = [b"\x1b[2J", b"\f", b"\x1b[H", b"\r\n", b"\r", b"\b", b"x", b"abcdefghij" * 4, b"-" * 80]
PIECES += [b"\x1b[5;78H", b"\x1b[3;200f", b"\x1b[255C", b"\x1b[9D", b"\x1b[2A", b"\x1b[K"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from([80, 132]), st.integers(1, 9)
)
def test_the_screen_is_the_same(pieces, columns, bite):
    data, ways, pc = b"".join(pieces) + b"$", AnsiSysWays(), Machine()
    stream = pyte.ByteStream(screen := pyte.Screen(columns, 25))

    pc.console.feed(data)
    for at in range(0, len(data), bite):
        stream.feed(ways.feed(data[at : at + bite]))

    cells = pc.read(0xB8000, 4000)[::2].decode()
    assert screen.display == [cells[at : at + 80].ljust(columns) for at in range(0, 2000, 80)]

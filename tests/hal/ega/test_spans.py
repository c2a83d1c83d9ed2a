import random

from hypothesis import given, settings
from hypothesis import strategies as st

from hal import Machine
from tests.hal.ega.slow_model import SlowEga

EDGES = [0xA0000, 0xA0040, 0xB0000, 0xB8000, 0xC0000]
REACH = 12


def steps(seed):
    """Accesses crowd round the edges, and the fast paths' own register values come up often."""
    pick = random.Random(seed)
    edges = pick.choices(EDGES, [3, 6, 2, 1, 1], k=2)

    def address():
        return pick.choice(edges) + pick.randrange(-REACH, REACH)

    usual = {3: [0], 5: [0, 1, 2, 0x10], 6: [0x01, 0x05, 0x05, 0x07], 8: [0xFF]}
    for _ in range(25):
        index = pick.choice([*range(9), 5, 5])
        yield "graphics", index, pick.choice([pick.randrange(256), *usual.get(index, [])])
        yield "sequencer", *pick.choice([(2, pick.randrange(16)), (2, 15), (4, 2), (4, 6), (4, 6)])
        yield "write", address(), pick.randbytes(pick.randrange(REACH))
        yield "read", address(), pick.randrange(REACH)
        yield "copy", address(), address(), pick.randrange(REACH)


@settings(max_examples=500)
@given(st.integers(0, 2**32))
def test_spans_do_what_single_bytes_do(seed):
    pc = Machine()
    model = SlowEga(rom=pc.read(0xC0000, 4 * REACH))
    pc.interrupt(0x10, ax=0x0010)

    for step in steps(seed):
        match step:
            case "graphics", index, value:
                pc.outw(0x3CE, value << 8 | index)
                model.graphics[index] = value
            case "sequencer", index, value:
                pc.outw(0x3C4, value << 8 | index)
                model.sequencer[index] = value
            case "write", address, data:
                pc.write(address, data)
                for offset, byte in enumerate(data):
                    model.write(address + offset, byte)
            case "read", address, count:
                expected = bytes(model.read(address + offset) for offset in range(count))
                assert pc.read(address, count) == expected, step
            case "copy", target, source, count:
                pc.copy(target, source, count)
                for offset in range(count):
                    model.write(target + offset, model.read(source + offset))
        assert list(pc.ega.graphics.latches.to_bytes(4, "little")) == model.latches, step
        assert pc.ega.planes == model.planes, step

    below_video = range(0xA0000 - REACH, 0xA0000)
    assert pc.read(below_video[0], REACH) == bytes(map(model.read, below_video))


@given(st.binary(min_size=24, max_size=24), *[st.integers(0, 12)] * 3)
def test_a_copy_in_ram_goes_upwards_a_byte_at_a_time(data, target, source, count):
    pc, expected = Machine(), bytearray(data)
    pc.write(0x50000, data)

    pc.copy(0x50000 + target, 0x50000 + source, count)

    for offset in range(count):
        expected[target + offset] = expected[source + offset]
    assert pc.read(0x50000, 24) == expected

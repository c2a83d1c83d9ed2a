"""Mistakes are planted, and the inspector must name them. Register values are IBM's and Intel's."""

import re

import numpy as np
import pytest

import hal.inspector
from hal import Key, Machine, null_modem
from hal.inspector import Inspector
from tests.hal.dos.running import build

YELLOW = (255, 255, 85)


@pytest.fixture
def pc():
    pc = Machine()
    pc.interrupt(0x10, ax=0x10)
    return pc


def out(pc, accesses):
    """Such as "3C4=02 3DA", for a write and then a read."""
    for port, _, value in (it.partition("=") for it in accesses.split()):
        pc.outb(int(port, 16), int(value, 16)) if value else pc.inb(int(port, 16))


def look_at_everything(inspector):
    return repr(inspector), inspector.registers(), inspector.trace(), inspector.planes()


def test_the_public_names():
    assert hal.inspector.__all__ == ["Inspector"]
    assert [name for name in dir(Inspector) if name[0] != "_"] == [
        *("close", "frame_seconds", "memory", "palette", "planes", "registers", "trace", "warnings")
    ]


LEFT_IN_THE_CHIPS = {
    "3C4=02 3C5=08": "Map Mask is 08h, so writes reach plane 3 and miss planes 0, 1 and 2",
    "3DA 3C0=01 3C0=3F": "Palette access is left on",
    "3DA 3C0=33": "flip-flop expects data, for Horizontal Pel Panning",
    "3DA 3C0=20 3C0=01 3C0=3F 3C0=20": "flip-flop has been out of step",
    "3DA 3C0=32 3C0=00": "Color Plane Enable is 0",
    "3CE=08 3CF=81": "only the pixels ■······■",
    "3CE=05 3CF=01": "Write mode 1 is on",
    "3CE=00 3CF=0C 3CE=01 3CF=0F": "stores colour 12",
    "3CE=03 3CF=18": "XOR with latches",
    "3C2=A5": "Enable RAM is off",
    "21=BA": "IRQ 1 is masked",
    "64=AD": "keyboard is disabled",
    "43=B6 42=33": "Counter 2 has half a count",
    "3FB=83": "DLAB is left on",
    "3F9=01": "OUT2 is off",
}
SEEN_ONLY_IN_THE_TRACE = {
    "3DA 3C0=20 3C0=01": "flip-flop is out of step",
    "3DA 3C0=21 3C0=3F": "write to the palette was lost",
    "3C8=00": "Nothing answers port 3C8h, so the byte is lost. On other PCs it is a VGA's DAC",
    "3CF": "cannot be read back",
    "1234": "Nothing answers port 1234h, so a read gives FFh.",
    "3C4=0F": "Sequencer has no register 0Fh",
}


@pytest.mark.parametrize(
    ("accesses", "words"), (LEFT_IN_THE_CHIPS | SEEN_ONLY_IN_THE_TRACE).items()
)
def test_a_mistake_is_named_with_the_line_that_made_it(pc, accesses, words):
    with Inspector(pc) as inspector:
        out(pc, accesses)

    assert re.search(re.escape(words) + r".* at test_inspector.py:\d+", inspector.warnings())


@pytest.mark.parametrize(("accesses", "words"), LEFT_IN_THE_CHIPS.items())
def test_an_inspector_that_comes_late_finds_what_was_left(pc, accesses, words):
    out(pc, accesses)

    assert words in Inspector(pc).warnings()


@pytest.mark.parametrize("mode", [0, 3, 4, 6, 7, 0x0D, 0x0E, 0x0F, 0x10])
def test_a_correct_program_gets_no_warning(pc, mode):
    inspector = Inspector(pc)
    pc.interrupt(0x10, ax=mode)
    pc.interrupt(0x10, ax=0x0E41, bx=7)
    out(pc, "3DA 3C0=01 3C0=3F 3C0=20 3DA 3C0=33 3C0=00 43=B6 42=33 42=05 80=00 3CC=00 3CA=01")
    pc.wait(0.2)

    assert inspector.warnings() == ""


def test_mistakes_in_a_com_file_are_named_with_their_addresses(tmp_path, start):
    code = "mov ax, 10h\nint 10h\nmov dx, 3C4h\nmov ax, 0402h\nout dx, ax\nmov dl, 88h\nout dx, al"
    path = build(tmp_path / "TEST.COM", code)
    inspector = Inspector(start("run", path, before=Inspector).pc)

    program = path.read_bytes()
    for words, opcode in ("Map Mask is 04h", b"\x04\xef"), ("port 388h", b"\x88\xee"):
        offset = re.search(words + r".* at \w{4}:(\w{4})", inspector.warnings())[1]
        assert int(offset, 16) == 0x100 + program.index(opcode) + 1
    assert "DOS: end program  AX=4C00" in inspector.trace("dos")


def test_the_trace_is_decoded_and_filtered_by_device(pc):
    inspector = Inspector(pc)
    out(pc, "3CE=05 3CF=0A 43=B6 3FB=80 3F8=0C 3FB=1A 3F8=41 20=20 64=AE 3D4=13 3D5=2A")
    pc.interrupt(0x10, ax=0x0C01)
    pc.interrupt(0x33, ax=1)

    def words(*devices):
        return [line[25:] for line in inspector.trace(*devices).splitlines()]

    assert words("graphics") == [
        "OUT 3CEh 05h Graphics index: Mode",
        "OUT 3CFh 0Ah Mode: write mode 2, read mode 1",
    ]
    assert words("uart")[1:] == [
        "OUT 3F8h 0Ch Divisor Latch Low",
        "OUT 3FBh 1Ah Line Control: 7 bits, even parity, 1 stop bit",
        "OUT 3F8h 41h Transmitter Holding: 'A'",
    ]
    assert words("mouse", "timer", "pic", "keyboard") == [
        "OUT  43h B6h Control Word: counter 2, low then high byte, mode 3 (square wave)",
        "OUT  20h 20h OCW2: end of interrupt",
        "OUT  64h AEh Command: enable the keyboard",
        "INT 33h      Mouse: show  AX=0001 BX=0000 CX=0000 DX=0000",
    ]
    assert words("ega")[-2:] == [
        "OUT 3D5h 2Ah Offset: 84 addresses a row",
        "INT 10h      Video: write dot  AX=0C01 BX=0000 CX=0000 DX=0000",
    ]
    with pytest.raises(ValueError, match="choose from ega, sequencer"):
        inspector.trace("vga")


def test_polls_are_counted_and_a_busy_device_pushes_out_no_other(pc):
    inspector = Inspector(pc)
    out(pc, "61=03" + " 3DA" * 9 + " 3CE=08 3CF=FF" * 1000)

    assert inspector.trace("attributes").endswith("(9 times)")
    assert len(inspector.trace("graphics", last=None).splitlines()) == 1000
    assert "speaker on" in inspector.trace("timer")


def test_a_repeated_mistake_is_warned_of_at_its_first_time_and_traced_at_its_last(pc):
    inspector = Inspector(pc)
    for _ in range(3):
        out(pc, "3DA 3C9=00")
        pc.wait(1)

    assert inspector.warnings().endswith(", 0.000 s.")
    assert re.fullmatch(r"! +2.000 .* Nothing answers \(3 times\)", inspector.trace(last=1))


def test_any_byte_at_any_port_can_be_put_into_words(pc):
    inspector, chance = Inspector(pc), np.random.default_rng(1)
    ports = [
        0x20,
        0x21,
        *range(0x40, 0x44),
        0x60,
        0x61,
        0x64,
        0x70,
        0x71,
        0xA0,
        0xA1,
        *range(0x3B0, 0x400),
    ]
    for _ in range(12):
        for port in chance.choice(ports, 400).tolist():
            pc.outb(port, int(chance.integers(256))) if chance.random() < 0.9 else pc.inb(port)
        assert all(look_at_everything(inspector))
        assert inspector.trace(last=None) and inspector.memory() and inspector.palette()


@pytest.mark.parametrize(
    ("device", "line"),
    [
        ("crtc", "12h Vertical Display End 5Dh 350 lines"),
        ("crtc", "01h Horizontal Display End 4Fh 80 characters"),
        ("attributes", "06h Palette 6 14h ·g·R··"),
        ("graphics", "06h Miscellaneous 05h graphics, 64K at A0000h"),
        ("graphics", "Latch 2 F0h ■■■■····"),
        ("timer", "Count 0000h 65536 clocks, 18.2 Hz"),
        ("uart", "Divisor Latch 000Ch 9600 baud"),
        ("pic", "ICW2 08h IRQ 0 is INT 08h"),
        ("pic", "ICW2 70h IRQ 8 is INT 70h"),
        ("keyboard", "Command Byte 45h IRQ 1 on, keyboard enabled, PC scan codes"),
    ],
)
def test_registers_are_in_the_data_sheets_words(device, line):
    pc = Machine(null_modem(9600)[0])
    pc.interrupt(0x10, ax=0x10)
    pc.outw(0x3C4, 0x0402)
    pc.write(0xA0000, b"\xf0")
    pc.read(0xA0000, 1)

    assert line in " ".join(Inspector(pc).registers(device).split())


def test_looking_changes_nothing():
    def answers(looks):
        near, far = null_modem(9600)
        pc = Machine(near)
        inspector = Inspector(pc) if looks else None
        pc.interrupt(0x10, ax=0x10)
        pc.write(0xA0000, b"\x12\x34")
        pc.read(0xA0001, 1)
        out(pc, "21=BA 3F9=03 3CE=05 3CF=01 3C0=31 43=00 40 43=B6 42=10")
        far.write(b"hi")
        pc.post(Key.of("a"))
        pc.wait(0.1)
        if inspector:
            assert look_at_everything(inspector) and inspector.memory() and inspector.palette()
        out(pc, "3C0=04 42=01")
        pc.write(0xA0002, b"\0")
        reads = [
            pc.inb(port) for port in (0x40, 0x42, 0x64, 0x60, 0x3FA, 0x3FE, 0x3FD, 0x3F8, 0x20)
        ]
        return reads, pc.now, pc.frame().indices.tobytes(), pc.frame().border

    assert answers(looks=True) == answers(looks=False)


def test_once_it_is_closed_a_port_leads_straight_to_its_chip_again(pc):
    with Inspector(pc) as inspector:
        pass
    out(pc, "3C8=00")

    assert inspector.trace() == ""
    assert pc.bus.writers[0x3C4] == pc.ega.sequencer.select


def test_a_second_inspector_reads_the_first_ones_trace_and_leaves_it_running(pc):
    first = Inspector(pc)
    out(pc, "3C8=00")
    with Inspector(pc) as second:
        assert "3C8h" in second.warnings()
    out(pc, "3C9=00")

    assert "3C9h" in first.warnings()


def test_each_plane_shows_its_own_bit_even_while_the_screen_is_blank(pc):
    pc.interrupt(0x10, ax=0x0C09, cx=300, dx=200)  # planes 0 and 3
    out(pc, "3DA 3C0=00")
    pixels = np.array(Inspector(pc).planes())

    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    quarters = [pixels[y + 100 :][:200, x : x + 600] for y in (0, height) for x in (5, width + 5)]
    assert [int(it.any(axis=2).sum()) for it in quarters] == [1, 0, 0, 1]


def test_the_mark_in_memory_follows_the_start_address_and_hidden_pixels_show(pc):
    def marked_rows():
        pixels = np.array(Inspector(pc).memory())[:, 100]
        return np.flatnonzero((pixels == YELLOW).all(axis=1))

    before = marked_rows()
    pc.outw(0x3D4, 0xF00D)  # three rows on
    pc.outw(0x3C4, 0x0402)
    pc.write(0xAFFFF, b"\x07")

    assert before[4] - before[3] - 1 == 350
    assert (marked_rows() == before + 3).all()
    assert (np.array(Inspector(pc).memory()) == (170, 0, 0)).all(axis=2).sum() == 3


def test_the_palette_shows_what_a_register_holds(pc):
    pc.interrupt(0x10, ax=0x1000, bx=0x2601)  # secondary red, primary red and green

    colours = {colour for _, colour in Inspector(pc).palette().getcolors()}
    assert (255, 170, 0) in colours
    assert (0, 0, 170) not in colours

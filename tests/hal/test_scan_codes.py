"""Port 60h and INT 9. The codes are those of scan code set 1."""

import io
from itertools import pairwise

import pytest

from hal import Key, KeyDown, KeyUp, Machine
from hal.hosts.journal import Playback, Recorder, read_journal

down, up = KeyDown.of, KeyUp.of


def tap(*names):
    return [event for name in names for event in (down(name), up(name))]


def listening(pc, chain=True):
    seen = []

    def handler(regs):
        seen.append((pc.inb(0x60), pc.now))
        bios(regs) if chain else pc.outb(0x20, 0x20)

    bios = pc.hook(0x09, handler)
    return seen


def typed(pc):
    codes = []
    while not pc.interrupt(0x16, ah=0x11).zero:
        codes.append(pc.interrupt(0x16, ah=0x10).ax)
    return codes


@pytest.mark.parametrize(
    ("events", "scans", "codes"),
    [
        ([Key.of("a")], "1e 9e", [0x1E61]),
        ([Key.of("A"), Key.of("b")], "2a 1e 9e aa 30 b0", [0x1E41, 0x3062]),
        ([Key.of("ctrl+left")], "1d e0 4b e0 cb 9d", [0x73E0]),
        ([Key.of("alt+f1")], "38 3b bb b8", [0x6800]),
        ([Key.of("é")], "56 d6", [0x0082]),
        (tap("up", "keypad 8", "f11"), "e0 48 e0 c8 48 c8 57 d7", [0x48E0, 0x4800, 0x8500]),
        ([down("right shift"), *tap("1"), up("right shift")], "36 02 82 b6", [0x0221]),
        (tap("pause"), "e1 1d 45 e1 9d c5", []),
        ([down("ctrl"), *tap("pause"), up("ctrl")], "1d e0 46 e0 c6 9d", [0x0000]),
        ([down("alt"), *tap("keypad 6", "keypad 5"), up("alt")], "38 4d cd 4c cc b8", [0x0041]),
        ([KeyDown(0x10, 0x1E61), KeyUp(0x10)], "10 90", [0x1E61]),  # a French keyboard's A
        ([Key.of("A"), *tap("a")], "2a 1e 9e aa 1e 9e", [0x1E41, 0x1E61]),
        ([up("a")], "", []),
    ],
)
def test_a_hook_sees_the_scan_codes_and_the_bios_still_gets_the_keys(events, scans, codes):
    pc = Machine()
    seen = listening(pc)
    pc.post(*events)
    pc.wait(1)

    assert bytes(scan for scan, _ in seen).hex(" ") == scans
    assert typed(pc) == codes


def test_a_hook_that_does_not_chain_takes_the_keys_away_from_the_bios():
    pc = Machine()
    seen = listening(pc, chain=False)
    pc.post(*[Key.of("a")] * 100)
    pc.wait(1)

    assert (len(seen), typed(pc)) == (200, [])


def test_a_posted_key_is_down_for_more_than_a_frame():
    pc = Machine()
    seen = listening(pc)
    pc.post(Key.of("a"))
    pc.wait(1)

    assert 1 / 60 < seen[1][1] - seen[0][1] < 0.05


@pytest.mark.parametrize(
    ("setting", "delay", "rate"),
    [
        (lambda pc: None, 0.5, 10.9),
        (lambda pc: pc.interrupt(0x16, ax=0x0305, bh=0, bl=0), 0.25, 30),
        (lambda pc: (pc.outb(0x60, 0xF3), pc.outb(0x60, 0x7F)), 1, 2),
    ],
)
def test_a_held_key_repeats_until_it_is_released(setting, delay, rate):
    pc = Machine()
    setting(pc)
    pc.wait(0)
    seen = listening(pc)
    pc.post(down("a"))
    pc.wait(3.01)
    pc.post(up("a"))
    pc.wait(1)
    first, *others = (b - a for (_, a), (_, b) in pairwise(seen[:-1]))

    assert first == pytest.approx(delay, abs=0.001)
    assert others == pytest.approx([1 / rate] * len(others), rel=0.01) and len(others) > 3
    assert [scan for scan, _ in seen] == [0x1E] * (len(seen) - 1) + [0x9E]


def test_a_held_lock_key_toggles_once():
    pc = Machine()
    pc.post(down("caps lock"))
    pc.wait(0.55)
    pc.post(up("caps lock"), *tap("insert", "a"))
    pc.wait(0)

    assert (pc.read(0x417, 2), typed(pc)) == (b"\xc0\x00", [0x52E0, 0x1E41])


def test_with_irq_1_masked_a_program_can_poll_the_controller():
    pc, scans = Machine(), []
    pc.outb(0x21, 0x02)
    pc.post(*tap("left"))
    while pc.now < 1:
        if pc.inb(0x64) & 1:
            scans.append(pc.inb(0x60))

    assert scans == [0xE0, 0x4B, 0xE0, 0xCB]


def test_a_program_that_polls_port_60_sees_keys_after_the_bios_buffer_is_full():
    pc = Machine()
    pc.post(*[Key.of("a")] * 20, Key.of("escape"))

    assert any(pc.inb(0x60) == 0x01 for _ in range(100))


def test_presses_past_the_buffer_are_kept_in_order_and_repeats_are_not():
    pc, text = Machine(), "thequickbrownfoxjumpsoverthelazydog"
    pc.post(*tap(*text), down("z"))
    pc.wait(5)
    pc.post(up("z"))

    assert bytes(code & 0xFF for code in typed(pc)) == text.encode() + b"z"


def test_int_15_can_change_or_swallow_a_scan_code():
    pc = Machine()

    def a_is_b_and_c_is_nothing(regs):
        regs.al, regs.carry = {0x1E: 0x30}.get(regs.al, regs.al), regs.al != 0x2E

    pc.hook(0x15, a_is_b_and_c_is_nothing)
    pc.post(*tap("a", "c", "d"))
    pc.wait(0)

    assert typed(pc) == [0x3062, 0x2064]


def test_a_journal_replays_presses_repeats_and_releases():
    pc, file = Machine(), io.BytesIO()
    Recorder(file, pc, {}, from_line=False)
    seen = listening(pc)
    for events in [down("left")], [KeyDown(0x10, 0x1E61)], [up("left"), KeyUp(0x10)]:
        pc.post(*events)
        pc.wait(0.7)

    pc = Machine()
    Playback(pc, read_journal(io.BytesIO(file.getvalue())).entries)
    again = listening(pc)
    pc.wait(2.1)

    assert [scan for scan, _ in again] == [scan for scan, _ in seen] and len(seen) > 10


@pytest.mark.parametrize("event", [KeyDown(0), KeyDown(0x9E), KeyUp(0x1234), KeyDown(1, 1 << 16)])
def test_a_key_that_no_keyboard_has_is_refused(event):
    with pytest.raises(ValueError):
        Machine().post(event)


def test_a_stored_version_2_journal_replays(request):
    pc = Machine()
    with (request.path.parent / "samples" / "keys-version-2.journal").open("rb") as file:
        Playback(pc, read_journal(file).entries)
    pc.wait(1.5)

    assert bytes(code & 0xFF for code in typed(pc)) == b"AAAa\r"
    assert pc.interrupt(0x33, ax=0x03).bx == 1


def test_num_lock_that_the_program_turns_on_after_a_posted_key_stays_on():
    pc = Machine()
    pc.post(Key.of("A"))
    pc.wait(0.1)
    pc.write(0x417, bytes([pc.read(0x417, 1)[0] | 0x20]))
    pc.post(Key.of("b"), *tap("keypad 5", "c"))
    pc.wait(0.2)

    assert typed(pc) == [0x1E41, 0x3062, 0x4C35, 0x2E63]


def test_a_long_paste_reaches_a_hooked_program_that_reads_it_slowly():
    listening(pc := Machine())
    pc.post(*map(Key.of, "abcdefghij" * 30))
    got = bytearray()
    for _ in range(300):
        pc.wait(0.02)
        got.append(pc.interrupt(0x16, ah=0x01).al)
        if got[-1]:
            pc.interrupt(0x16, ah=0x00)

    assert got == b"abcdefghij" * 30

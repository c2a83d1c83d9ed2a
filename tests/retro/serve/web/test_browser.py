"""The browser as a host, on the virtual clock."""

import json

import numpy as np
import pytest
from websockets.frames import Frame as WebSocketFrame
from websockets.frames import Opcode
from websockets.protocol import Protocol, Side

from hal import Frame, Hangup, Key, KeyDown, KeyUp, Machine, Mouse
from hal.scancodes import ALT, CAPS_LOCK, CTRL, NUM_LOCK, SHIFT
from retro.serve.web import pictures
from retro.serve.web.browser import MOST_BACKLOG, Browser
from retro.serve.web.channel import SILENCE_SECONDS, Channel
from retro.serve.web.events import Input
from tools.browsers import Canvas
from tools.fuzz.harness import Wire, held

RANDOM = np.random.default_rng(1991)


class Page:
    def __init__(self):
        self.pc, self.wire, self.canvas, self.state = Machine(), Wire(), Canvas(), {}
        self.protocol = Protocol(Side.CLIENT)
        self.channel = Channel(self.wire, Protocol(Side.SERVER), self.pc.clock)
        Browser(self.channel).attach(self.pc)

    def send(self, *message):
        self.protocol.send_text(json.dumps(message).encode())
        self.wire.coming += b"".join(self.protocol.data_to_send())

    def read(self, seconds=0.1):
        self.pc.wait(seconds)
        self.protocol.receive_data(bytes(self.wire.sent))
        self.wire.sent.clear()
        self.wire.coming += b"".join(self.protocol.data_to_send())
        for frame in self.protocol.events_received():
            if frame.opcode is Opcode.BINARY and frame.data[0] in pictures.PHASES:
                self.canvas.take(bytes(frame.data))
            elif frame.opcode is Opcode.TEXT and (told := json.loads(frame.data))[0] == "state":
                self.state |= told[1]

    def draw_noise(self, frames):
        for _ in range(frames):
            self.pc.write(0xA0000, RANDOM.bytes(28_000))
            self.pc.wait(0.05)


@pytest.fixture
def page():
    page = Page()
    page.pc.interrupt(0x10, ax=0x10)
    return page


@pytest.mark.parametrize("size", [(350, 640), (200, 320), (344, 640), (61, 20), (1, 8)], ids=str)
def test_frames_of_any_size_arrive_exactly_as_the_kept_cells_overflow(size, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_KEPT", 4000)
    sender, canvas = pictures.Pictures(), Canvas()
    first, second, third = RANDOM.integers(0, 16, (3, *size), np.uint8)

    for indices in first, second, first, np.roll(first, 8, axis=1), third, second, second:
        frame = Frame(indices, RANDOM.integers(0, 256, (16, 3), np.uint8), (1, 2, 3))
        canvas.take(sender.update(frame))
        assert np.array_equal(canvas.frame.rgb(), frame.rgb()) and len(canvas.kept) <= 4000
    assert canvas.frame.border == (1, 2, 3) and not sender.update(frame)


@pytest.mark.parametrize("is_socket_full", [False, True])
def test_a_reader_who_stalls_fills_no_memory_and_then_gets_the_newest_frame(page, is_socket_full):
    page.wire.reading = not is_socket_full  # Otherwise a proxy is taking all that comes.
    page.draw_noise(30)

    assert len(page.wire.sent) + held(page.channel._unsent) < MOST_BACKLOG + 130_000
    page.wire.reading = True
    for _ in range(3):
        page.read()
    assert np.array_equal(page.canvas.frame.rgb(), page.pc.frame().rgb())


def test_a_browser_that_answers_pings_stays_and_one_that_does_not_is_cut_off(page):
    for _ in range(30):
        page.read(10)

    with pytest.raises(Hangup, match="stopped reading"):
        for _ in range(int(SILENCE_SECONDS) + 20):
            page.pc.wait(1)


def test_pings_from_a_caller_who_reads_nothing_fill_no_memory(page):
    page.wire.reading = False
    ping = WebSocketFrame(Opcode.PING, bytes(125)).serialize(mask=True)

    with pytest.raises(Hangup):
        for _ in range(1000):
            page.wire.coming += ping * 30
            page.pc.wait(1)
    assert page.channel.backlog < 1 << 20


def test_the_page_draws_the_pointer_at_its_own_mouse_unless_the_program_has_moved_it(page):
    page.pc.interrupt(0x33, ax=1)
    page.send("mouse", 10, 20, 0)
    page.read()
    assert page.state["shape"] and page.state["place"] is None

    page.pc.interrupt(0x33, ax=4, cx=300, dx=200)
    page.read()
    assert page.state["place"] == [300, 200]


def test_the_page_gets_each_phase_of_blinking_and_then_nothing_more():
    page = Page()
    page.pc.interrupt(0x10, ah=0x09, al=ord("A"), bx=0x8F, cx=3)
    page.read(0.5)
    told = {frame.indices.tobytes() for frame in page.canvas.phases.values()}

    seen = {page.pc.frame().indices.tobytes() for _ in range(20) if page.pc.wait(0.05)}

    assert len(seen) == 4 and told == seen and not page.wire.sent


def test_a_long_paste_reaches_the_program_whole(page):
    page.send("text", text := "All work and no play. " * 20)

    assert "".join(chr(page.pc.interrupt(0x16, ah=0).al) for _ in text) == text


def test_clicks_that_come_faster_than_a_program_takes_them_fill_no_memory(page):
    with pytest.raises(Hangup, match="too much input"):
        for _ in range(100):
            for at in range(200):
                page.send("mouse", 0, 0, at % 2)
            page.read(2)


def fed(*messages):
    reader = Input()
    return [event for message in messages for event in reader.feed(json.dumps(message).encode())]


# The scan codes and the BIOS's words are those of IBM's AT Technical Reference.
@pytest.mark.parametrize(
    ("position", "meaning", "flags", "event"),
    [
        ("KeyQ", "a", 0, KeyDown(0x10, 0x1E61)),  # French
        ("KeyQ", "@", 0, KeyDown(0x10, 0x0340)),  # German, with AltGr
        ("KeyQ", "й", 0, KeyDown(0x10, 0)),  # not in CP437
        ("IntlBackslash", "<", 0, Key(0x333C, SHIFT)),
        ("KeyC", "c", CTRL, KeyDown(0x2E, 0x2E03)),
        ("KeyX", "X", ALT | SHIFT, KeyDown(0x2D, 0x2D00)),
        ("Tab", "Tab", SHIFT, KeyDown(0x0F, 0x0F00)),
        ("PageUp", "PageUp", CTRL, KeyDown(0xE049, 0x84E0)),
        ("F10", "F10", 0, KeyDown(0x44, 0x4400)),
        ("Space", " ", 0, KeyDown(0x39, 0x3920)),
        ("ControlRight", "Control", CTRL, KeyDown(0xE01D, 0)),
        ("NumpadEnter", "Enter", 0, KeyDown(0xE01C, None)),
        ("", "Backspace", 0, Key(0x0E08)),  # a phone's
    ],
)
def test_the_scan_code_follows_the_position_and_the_character_the_layout(
    position, meaning, flags, event
):
    assert fed(["down", position, meaning, flags]) == [event]


def test_the_locks_follow_the_callers_and_a_key_goes_down_and_up_only_once():
    down, up = ["down", "Numpad7", "7", NUM_LOCK], ["up", "Numpad7"]

    events = fed(up, down, down, up, up, ["down", "KeyA", "A", NUM_LOCK | CAPS_LOCK])

    assert events[:4] == [KeyDown(0x45), KeyUp(0x45), KeyDown(0x47), KeyUp(0x47)]
    assert events[4:] == [KeyDown(0x3A), KeyUp(0x3A), KeyDown(0x1E, 0x1E41)]


def test_pasted_text_presses_no_control_key_and_has_one_enter_a_line():
    assert fed(["text", "e\u0301\x1b\x03€\r\n“\n"]) == [*map(Key.of, 'é\r"\r')]


def test_the_mouse_has_three_buttons():
    assert fed(["mouse", -5, 7, 31]) == [Mouse(-5, 7, 7)]


@pytest.mark.parametrize(
    "message",
    [
        b"",
        b"\xff",
        b"[" * 16_000,
        b'["mouse",1.5,2,0]',
        b'["mouse",99999999999,2,0]',
        b'["text",1]',
    ],
    ids=range(6),
)
def test_what_the_page_would_not_send_is_an_error(message):
    with pytest.raises(ValueError):
        Input().feed(message)

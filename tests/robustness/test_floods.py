"""Floods on the virtual clock, where what is held can be weighed and work can be counted."""

import struct
from contextlib import suppress
from itertools import cycle

import pytest

from games.kit.call import Call
from hal import Key, Machine, Mouse, Quit
from hal.clock import VirtualClock
from hal.hosts.local_terminal import LocalTerminal
from hal.hosts.terminal import TerminalHost
from hal.lines.buffers import BUFFER_SIZE
from hal.lines.rfc2217 import MOST_UNSENT_REQUESTS, RemotePort
from hal.lines.telnet import Role, Telnet
from hal.screens import handshake
from hal.screens.terminal import Terminal
from hal.screens.tiles import VERSION, packets
from hal.screens.tiles.link import MESSAGES
from hal.screens.tiles.messages import Message, pack
from hal.screens.tiles.pictures import Encoder
from hal.screens.tiles.sender import SESSION_SECONDS, TilesScreen
from hal.screens.tiles.tones import FARTHEST_AHEAD_SECONDS
from hal.sound.tune import MOST_MUSIC_SECONDS
from retro.programs.catalogue import OWN_GAMES, find
from retro.programs.invocation import Invocation
from retro.session.connection import Connection
from retro.session.limits import STALL_SECONDS
from retro.session.session import Session
from retro.session.settings import SessionSettings
from tools.fuzz.harness import Wire, held
from tools.fuzz.tiles import FarProgram, update_of


def closes_on_alt_x(pc):
    pc.post(Key.of("ctrl+alt+x"))
    with suppress(Quit):
        pc.wait(0)
        return False
    return True


@pytest.mark.parametrize(
    ("opening", "pattern"),
    [
        (b"", b"text\r"),
        (b"", b"\x1b[6n\x1b[c"),
        (b"", b"\a"),
        (b"", b"\x1b[N" + b"T255L64CDE" * 40 + b"\x0e"),
        (b"\x1b[", b"1;"),
        (b"\x1bP", b"sixels"),
        (b"", b"\x1b_" + b"x" * 300),
        (b"", packets.greeting(packets.Kind.OFFER, VERSION + 1, 0)),
    ],
    ids=["text", "questions", "bells", "music", "sequence", "string", "packets", "offers"],
)
def test_the_terminal_holds_no_more_as_a_flood_goes_on(opening, pattern):
    wire = Wire(opening, reading=False)
    pc = Machine(wire)
    terminal, weights = TerminalHost(pc, "wire"), []
    for _ in range(2):
        wire.coming += pattern * (30_000 // len(pattern))
        while wire.coming or pc.buffers.received:
            pc.post(Key.of("a"))
            pc.wait(0)
        weights.append(held(pc, terminal))

    assert weights[1] - weights[0] < 1000
    assert closes_on_alt_x(pc)


def test_input_for_a_far_program_that_has_stopped_reading_is_dropped():
    far, weights = FarProgram(), []
    far.send(b"\x81\x01")
    far.wire.reading = False
    for _ in range(2):
        for number in range(1500):
            far.pc.post(Key.of("a"), Mouse(9, 9, number % 2))
            far.pc.wait(0.06)
        weights.append(held(far.terminal))

    assert weights[1] - weights[0] < 100


def test_the_terminal_looks_at_its_keys_between_pictures():
    far = FarProgram()
    largest = struct.pack("<BHHB", 3, 512, 2048, 1) + bytes(48) + bytes(3 * 37 * 256)
    for _ in range(40):
        far.send_update(update_of(largest))
    assert len(far.wire.coming) <= BUFFER_SIZE

    assert closes_on_alt_x(far.pc)
    assert 1 <= far.terminal.tiles.pictures <= 4


def test_wild_time_stamps_do_not_silence_the_tones_that_follow():
    far = FarProgram()
    for stamp in range(0, -1100, -1):  # each is 65 seconds after the last
        clock = pack(Message.CLOCK, stamp % 0x10000, 0)
        far.send_data(MESSAGES, clock + pack(Message.NOTE, 0, 10, 1000))
    far.pc.wait(FARTHEST_AHEAD_SECONDS + 5)

    far.send_data(MESSAGES, pack(Message.CLOCK, 0, 0) + pack(Message.NOTE, 0, 200, 1000))
    far.pc.wait(0.15)

    assert far.pc.inb(0x61) & 3 == 3


def test_a_few_bytes_of_music_cannot_play_for_hours():
    pc = Machine()
    pc.console.feed(b"\x1b[NMLT32L1" + b"C...." * 800 + b"\x0e")

    pc.wait(MOST_MUSIC_SECONDS - 1)
    assert pc.inb(0x61) & 3 == 3
    pc.wait(40)
    assert pc.inb(0x61) & 3 == 0


def test_a_run_of_greetings_costs_two_pictures(monkeypatch):
    encoded = []
    monkeypatch.setattr(Encoder, "encode", lambda *arguments: encoded.append(arguments) or b"")
    pc = Machine()
    screen = TilesScreen(pc, Terminal(), 0)
    for session in range(1, 200):
        screen.receive(packets.greeting(packets.Kind.HELLO, VERSION, session))
        screen.update()
        pc.wait(0.1)
    assert len(encoded) == 1

    pc.wait(SESSION_SECONDS)
    screen.update()
    assert len(encoded) == 2


def test_the_handshake_keeps_few_of_a_flood_of_answers():
    pc = Machine(Wire(b"\x1b[c" * 10_000))

    assert len(handshake._ask(pc, b"\x1b[6n").sequences) == handshake.MOST_ANSWERS


def test_answers_that_a_local_program_never_reads_do_not_pile_up():
    terminal = LocalTerminal(None)
    terminal.show_on(Machine(terminal))

    terminal.write(b"\x1b[6n" * 5000)

    assert BUFFER_SIZE <= len(terminal.read(1 << 20)) < BUFFER_SIZE + 10


def test_telnet_stops_answering_a_far_end_that_does_not_read():
    line = Telnet(Wire(b"\xff\xfd\x63" * 20_000, reading=False), Role.SERVER)
    while line.inner.coming:
        line.read()

    assert line.unsent < 4096 + 10


def test_flow_control_for_a_port_server_that_does_not_read_does_not_pile_up():
    port = RemotePort(Wire(reading=False))
    for number in range(20_000):
        port.set_rts(bool(number % 2))

    assert port.unsent < MOST_UNSENT_REQUESTS + 10


def flooded_call(game, screen, call):
    """When the call ended. Some keys come every second, and the caller reads nothing."""
    wire, keys = Wire(reading=False), cycle([b"h   ?", b"\x0c\x1b[A"])

    def type_keys(pc):
        wire.coming += next(keys)
        pc.scheduler.call_at(pc.now + 1, lambda: type_keys(pc))

    connection = Connection(wire, call, VirtualClock(), "cp437", attach=type_keys)
    with Session(connection, SessionSettings(screen=screen)) as session, pytest.raises(Quit):
        session.play(Invocation(find(game)))
    return connection.clock.now()


@pytest.mark.parametrize(
    ("game", "screen"), [("rob", "ansi"), ("mc", "ansi"), ("mc", "sixel"), ("mc", "tiles")]
)
def test_the_time_limit_ends_a_call_that_types_and_never_reads(tmp_path, game, screen):
    assert 6 <= flooded_call(game, screen, Call(user="Ann", minutes=0.1, data=tmp_path)) < 20


@pytest.mark.parametrize("game", OWN_GAMES)
def test_without_limits_a_caller_who_never_reads_is_still_dropped(tmp_path, game):
    ended_at = flooded_call(game, "ansi", Call(user="Ann", data=tmp_path))

    assert STALL_SECONDS <= ended_at < STALL_SECONDS + 5

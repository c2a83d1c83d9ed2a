"""`tiles` from a program to our own terminal, on the virtual clock."""

import re
import zlib
from pathlib import Path

import numpy as np
import pytest

from games.kit.local.tones import sound
from hal import Key, LineError, Machine, Mouse
from hal.chips.timer import CLOCK_HZ
from hal.host import Host, Watcher
from hal.screens.tiles import ProtocolError, packets
from hal.screens.tiles.pictures import CACHE_TILES, Decoder, Encoder, Picture
from hal.screens.tiles.receiver import Receiver
from tests.games.montecarlo.player import Player, greedy_moves, winning_moves
from tests.support.desktop import picture_in
from tools.cable import Cable, noisy

SAMPLES = Path(__file__).parent / "samples"


def connected(baud=None, relay=bytes, mode=0x10):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    return pc, Cable(pc, baud, relay).start_mirror().open_terminal()


def scribble(pc, seed=0, size=3000):
    for plane in (1, 2, 4, 8):
        pc.outw(0x3C4, plane << 8 | 2)
        pc.write(0xA0000 + 999 * seed, np.random.default_rng([seed, plane]).bytes(size // 4))


class RemotePlayer(Player):
    """Works the terminal's mouse, not the game's own."""

    def __init__(self, folder, baud, relay=bytes, deal=1):
        def plug_in(pc):
            self.cable = Cable(pc, baud, relay).start_mirror().open_terminal()

        super().__init__(folder, before=plug_in, deal=deal, call={"baud": baud})
        self.catch_up()

    def catch_up(self):
        for _ in range(120):
            self.wait(0.5)
            if self.cable.mirror.screen.settled and not self.cable.terminal.tiles.is_busy:
                break
        assert self.cable.is_exact

    def mouse(self, target, *states, wait=None):
        for buttons in states:
            self.cable.far_pc.post(Mouse(*self.point_of(target), buttons))
            self.wait(0.08)

    def bytes_for(self, *targets):
        self.cable.near.sent.clear()
        self.click(*targets)
        self.wait(2)
        self.catch_up()
        return len(self.cable.near.sent)


@pytest.mark.parametrize("mode", [0x0D, 0x0E, 0x10])
def test_pixels_and_palette_are_exact(mode):
    pc, cable = connected(mode=mode)
    scribble(pc)
    pc.wait(1)
    assert cable.is_exact

    cable.near.sent.clear()
    pc.interrupt(0x10, ax=0x1000, bx=0x2503)
    pc.wait(1)
    assert cable.is_exact
    assert len(cable.near.sent) < 150


def test_text_blinks_at_the_far_end_with_nothing_on_the_line():
    pc, cable = connected(mode=3)
    pc.write(0xB8010, b"B\x9el\x9e")
    pc.wait(1)
    cable.near.sent.clear()
    pictures = set()
    for _ in range(20):
        pc.wait(0.05)
        assert cable.is_exact
        pictures.add(cable.terminal.frame().indices.tobytes())

    assert len(pictures) == 4
    assert not cable.near.sent


def test_the_pointer_is_drawn_at_the_far_end_in_its_own_shape():
    pc, cable = connected(9600)
    pc.write(0x50000, bytes(range(64)))
    for function, registers in (
        (9, {"bx": 3, "cx": 5, "es": 0x5000}),
        (4, {"cx": 9, "dx": 70}),
        (1, {}),
    ):
        pc.interrupt(0x33, ax=function, **registers)
    pc.wait(2)
    assert (cable.terminal.frame().rgb() == pc.frame().rgb()).all()

    cable.near.sent.clear()
    cable.far_pc.post(Mouse(300, 200))
    cable.far_pc.wait(0)
    at_once = cable.terminal.frame().rgb()
    pc.wait(1)
    assert (at_once == pc.frame().rgb()).all()
    assert pc.interrupt(0x33, ax=3).cx == 300
    assert not cable.near.sent


def notes(pc):
    waves = pc.speaker.waves(0, pc.now * CLOCK_HZ)
    starts = [wave.start / CLOCK_HZ for wave in waves[1:]]
    return [wave.period for wave in waves[1:]], np.diff(starts)


@pytest.mark.parametrize("baud", [9600, None])
def test_tones_keep_their_pitch_and_rhythm_while_a_large_picture_is_on_its_way(baud):
    pc, cable = connected(baud)
    pc.wait(1)
    scribble(pc, size=6000)
    for hertz, seconds in [
        (440, 0.1),
        (0, 0.05),
        (523, 0.6),
        (659, 0.03),
        (0, 0.3),
        (784, 0.2),
    ] * 2:
        sound(pc, hertz)
        pc.wait(seconds)
    sound(pc, 0)
    pc.wait(3)

    (here, lengths_here), (there, lengths_there) = notes(pc), notes(cable.far_pc)
    assert there == here
    assert lengths_there == pytest.approx(lengths_here, abs=0.012)


@pytest.mark.parametrize("seed", range(4))
def test_on_a_noisy_line_no_key_or_click_is_lost_doubled_or_reordered(seed):
    pc, cable = connected(9600, noisy(1 / 150, seed))
    sent = [
        event for n in range(60) for event in (Mouse(n, n, 1 << n % 3), Mouse(n, n), Key(n + 1))
    ]
    arrived = []
    listener = Host()
    listener.note_input = arrived.append
    pc.scheduler.attach(listener)
    pc.scheduler.attach(Watcher(lambda: pc.keyboard.peek(True) and pc.keyboard.drop()))
    while not cable.terminal.tiles.picture:
        pc.wait(0.1)
    scribble(pc, seed, 800)
    for event in sent:
        cable.far_pc.post(event)
        pc.wait(0.06)
    pc.wait(120)

    assert arrived == sent
    assert cable.is_exact


@pytest.mark.parametrize("seed", range(2))
def test_a_whole_game_ends_exact_with_one_bad_byte_in_a_thousand_both_ways(tmp_path, seed):
    with RemotePlayer(tmp_path, 9600, noisy(0.001, seed)) as player:
        player.make(*winning_moves(1))
        player.wait(20)
        player.catch_up()

        assert player.scores == [52]


@pytest.mark.parametrize(
    "relay",
    [
        lambda data: bytes(byte & 0x7F for byte in data),
        lambda data: data.replace(b"\n", b"\r\n").translate(None, b"\x11\x13\xff"),
        lambda data: data[:5] + b"\x13\x11" + data[5:],
    ],
    ids=["7 bits", "rewriting relay", "XON and XOFF"],
)
def test_the_stream_is_printable_ascii_and_esc_and_survives_relays(relay):
    pc, cable = connected(relay=relay)
    scribble(pc)
    pc.wait(1)
    cable.far_pc.post(Key.of("é"))

    assert pc.interrupt(0x16, ah=0).al == 0x82
    assert cable.is_exact
    assert re.fullmatch(rb"[\x1b!-~]+", cable.near.sent + cable.far.sent)


@pytest.mark.parametrize("order", ["open_terminal start_mirror", "start_mirror open_terminal"])
def test_either_end_may_start_first(order):
    pc = Machine()
    cable = Cable(pc, 9600)
    for step in order.split():
        getattr(cable, step)()
        pc.wait(20)

    assert cable.terminal.tiles.is_active
    assert cable.is_exact


@pytest.mark.parametrize("after", [0.5, 20], ids=["in mid-picture", "when idle"])
def test_the_terminal_may_be_closed_and_reopened(after):
    pc, cable = connected(9600)
    scribble(pc)
    pc.wait(after)
    cable.close_terminal()
    pc.wait(30)
    cable.open_terminal()
    pc.wait(20)

    assert cable.is_exact


def test_packets_still_on_their_way_at_the_end_do_not_reach_the_next_program():
    pc, cable = connected(2400)
    pc.wait(5)
    cable.far_pc.post(Mouse(5, 5), Key.of("a"))
    cable.mirror.close(show_last_frame=False)
    pc.wait(1)
    cable.far_pc.post(Key.of("b"))
    pc.wait(1)

    assert cable.mirror.buffers.received == b"b"


def test_the_terminal_goes_back_to_text_when_the_program_dies():
    pc, cable = connected()
    pc.wait(1)
    cable.far.arrived += b"\r\nBack at the BBS"
    cable.far_pc.wait(0)

    assert cable.far_pc.read(0xB8000 + 160, 30)[::2] == b"Back at the BBS"
    assert cable.terminal.tiles.picture is None


def test_after_stray_text_a_key_brings_the_picture_back():
    pc, cable = connected()
    scribble(pc)
    pc.wait(1)
    cable.far.arrived += b"\r\nThe sysop is here\r\n"
    pc.wait(1)
    cable.far_pc.post(Key.of("a"))
    pc.wait(3)

    assert cable.is_exact


def test_a_slow_line_skips_frames_builds_no_backlog_and_shows_progress():
    pc, cable = connected(9600)
    statuses = set()
    pc.scheduler.attach(Watcher(lambda: statuses.add(cable.terminal.status)))
    for frame in range(100):
        pc.write(0xA0000, np.random.default_rng(frame).bytes(1500))
        pc.wait(0.1)
    pc.wait(2 * 2.5)  # the picture under way, and the last

    assert cable.is_exact
    assert cable.terminal.tiles.pictures < 8
    assert len({status for status in statuses if "%" in status}) > 4


@pytest.mark.parametrize("deal", [1, 3])
def test_monte_carlo_keeps_to_its_budget_at_9600_baud(tmp_path, deal):
    with RemotePlayer(tmp_path, 9600, deal=deal) as player:
        assert len(player.cable.near.sent) <= 12_000
        selections, removals = [], []
        for move in greedy_moves(deal)[:14]:
            if move:
                selections.append(player.bytes_for(move[0]))
                removals.append(player.bytes_for(move[1]))
            else:
                assert player.bytes_for("Deal") <= 4000
        assert max(selections) <= 400 and np.median(removals) <= 250
        # The worst is a last pair, which changes the message and the buttons.
        assert max(removals) <= 550
        player.cable.far.sent.clear()
        assert player.bytes_for() + len(player.cable.far.sent) == 0


def test_another_version_is_refused_at_both_ends():
    pc, cable = connected()
    cable.far.arrived += packets.greeting(packets.Kind.OFFER, 2, 0)
    cable.far_pc.wait(0)
    assert "version 2" in cable.terminal.status

    cable.near.arrived[:] = packets.greeting(packets.Kind.HELLO, 2, 5)
    with pytest.raises(LineError, match="version 2"):
        pc.wait(0)


def test_a_picture_that_inflates_without_end_is_refused():
    deflater = zlib.compressobj(wbits=-15)
    bomb = deflater.compress(b"\1\x5e\1\x80\2\0" + bytes(50 << 20)) + deflater.flush(
        zlib.Z_SYNC_FLUSH
    )

    with pytest.raises(ProtocolError, match="too large"):
        Decoder().decode(bytes(3) + bomb[:-4])


def test_more_tiles_than_the_cache_holds_stay_exact():
    encoder, decoder = Encoder(), Decoder()
    rounds = CACHE_TILES // 2000 + 2
    for seed in [*range(rounds), 0, rounds - 1]:
        layers = np.random.default_rng(seed).integers(0, 16, (1, 350, 640), dtype=np.uint8)
        update = encoder.encode(Picture(layers, bytes(48)), most_modelled=0)

        assert (decoder.decode(update).layers == layers).all()


def test_a_recorded_version_1_stream_still_gives_the_picture_that_its_host_had(monkeypatch):
    """Both ends share their code, so only a recording can show that the protocol has drifted."""
    monkeypatch.setattr("os.urandom", lambda count: b"RHAL")  # the recording's session
    receiver = Receiver(Machine(), 0, show_text=pytest.fail)
    receiver.feed((SAMPLES / "tiles-version-1.bin").read_bytes())

    shown = receiver.frame(receiver.picture, pointer=False).rgb()
    assert (shown == picture_in(SAMPLES / "tiles-version-1.png")).all()

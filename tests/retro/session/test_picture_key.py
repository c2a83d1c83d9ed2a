"""Ctrl-T changes the picture, and PICTURE.DAT remembers the choice."""

import shutil
from pathlib import Path

import pytest

from games.kit.door import Door
from retro import Program
from retro.data.picture_store import Choice, recall, remember
from retro.programs.invocation import Invocation
from retro.programs.monte_carlo import MONTE_CARLO
from retro.programs.red_or_black import RED_OR_BLACK
from retro.session import recording
from retro.session.replay import replay_unseen
from tests.retro.session.calls import call
from tests.support.terminal_models import PUTTY, SYNCTERM, XTERM

CTRL_T = "\x14"
DEAL_1 = Invocation(MONTE_CARLO, {"deal": 1})


def first_sight(folder, program=DEAL_1, **options):
    seen = []

    def script(caller):
        yield 3
        seen.append("graphics" if caller.has_pixels else "text" if "♦" in caller.text else "plain")

    call(SYNCTERM, program, script, folder, **options)
    return seen[0]


def test_monte_carlo_goes_round_three_pictures_with_its_game_intact(tmp_path):
    def script(caller):
        yield from (3, "1415", 1)
        assert "Ctrl-T" in caller.text
        yield from (CTRL_T, 2)
        assert "Score 2" in caller.text and "7♦" in caller.text and not caller.has_pixels
        assert 1016 not in caller.modes
        yield CTRL_T
        assert "Score 2" in caller.text and "7D" in caller.text and caller.text.isascii()
        yield "u"
        assert "Score 0" in caller.text
        yield from (CTRL_T, 3)
        assert caller.sees_the_frame()

    assert call(SYNCTERM, DEAL_1, script, tmp_path, door=True).is_done


def test_the_choice_is_kept_for_that_player_alone(tmp_path):
    assert first_sight(tmp_path) == "graphics"
    assert not (tmp_path / "PICTURE.DAT").exists()

    call(SYNCTERM, DEAL_1, lambda caller: iter([CTRL_T]), tmp_path)

    assert first_sight(tmp_path, user="ANN") == "text"
    assert first_sight(tmp_path, user="Bob") == "graphics"
    assert first_sight(tmp_path, screen="sixel") == "graphics"
    assert first_sight(tmp_path, screen="sixel", door=True) == "text"


def test_red_or_black_is_redrawn_in_the_middle_of_a_wager(tmp_path):
    def script(caller):
        yield from (" ", "p25")
        cursor = caller.screen.cursor
        before = caller.text, cursor.x, cursor.y, cursor.attrs.fg.replace("default", "white")
        yield CTRL_T
        assert caller.text.isascii() and "H S D C" in caller.text
        yield CTRL_T
        assert (caller.text, cursor.x, cursor.y, cursor.attrs.fg) == before
        yield from (CTRL_T, "0\r")
        assert "$250 on" in caller.text

    assert call(SYNCTERM, RED_OR_BLACK, script, tmp_path, door=True).is_done
    assert recall(tmp_path, "Ann") == Choice(text=False, plain=True)


def test_a_door_that_has_scrolled_for_long_is_redrawn_as_it_stood(tmp_path):
    def main(pc):
        with Door(pc) as door:
            door.write("".join(f"♥ {number:<70}.\n" for number in range(1000)))
            door.read_key()

    def script(caller):
        yield 2
        before = caller.text
        yield CTRL_T
        assert "H 999" in caller.text and caller.text == before.replace("♥", "H")

    assert call(SYNCTERM, Program(main, fossil=True), script, tmp_path, door=True).is_done


def test_any_other_program_keeps_running_and_never_sees_the_key(tmp_path):
    starts, keys = [], []

    def main(pc):
        starts.append(pc)
        pc.interrupt(0x10, ax=0x10)
        keys.append(pc.interrupt(0x16, ah=0).al)

    def script(caller):
        yield CTRL_T
        assert "Press Ctrl-T" in caller.text and not caller.has_pixels
        yield CTRL_T * 2
        assert caller.sees_the_frame()
        yield from ("x", 60)

    call(XTERM, Program(main), script, tmp_path)
    assert (len(starts), keys) == (1, [ord("x")])


def test_with_screen_and_charset_both_given_the_program_gets_the_key(tmp_path):
    keys = []
    program = Program(lambda pc: keys.append(pc.interrupt(0x16, ah=0).ax))
    call(PUTTY, program, lambda caller: iter([CTRL_T, 9]), tmp_path, screen="ansi", charset="utf8")

    assert keys == [0x1414]


def test_an_upload_and_its_replies_pass_untouched(tmp_path):
    block = bytes(range(1, 0x1B))

    def echo(pc):
        pc.interrupt(0x14, ah=4)
        for _ in block:
            pc.interrupt(0x14, ah=1, al=pc.interrupt(0x14, ah=2).al)

    remember(tmp_path, "Ann", Choice(plain=True))
    script = lambda caller: iter([block[:4].decode(), block[4:].decode(), 9])  # noqa: E731
    assert block in call(SYNCTERM, Program(echo, fossil=True), script, tmp_path, door=True).received


def test_a_control_key_typed_at_a_prompt_starts_no_transfer(tmp_path):
    def script(caller):
        yield from (" ", "p9\x15\x18\x01", CTRL_T)
        assert "H S D C" in caller.text

    assert call(SYNCTERM, RED_OR_BLACK, script, tmp_path, door=True).is_done


@pytest.mark.parametrize("start", [b"\x01\x01\xfe", b"**\x18B00"], ids=["xmodem", "zmodem"])
def test_a_download_passes_untouched(tmp_path, start):
    block = start + bytes(range(1, 0x1B)) + b"\xdb"
    program = Program(lambda pc: pc.buffers.send(block), fossil=True)
    remember(tmp_path, "Ann", Choice(plain=True))

    assert block in call(SYNCTERM, program, lambda _: iter([9]), tmp_path, door=True).received


def test_changing_the_picture_buys_no_time(tmp_path):
    script = lambda caller: iter([CTRL_T, 9] * 12)  # noqa: E731
    caller = call(SYNCTERM, DEAL_1, script, tmp_path, door=True, minutes=0.5)

    assert 30 <= caller.clock.now() < 40


def test_a_choice_made_at_the_log_in_belongs_to_whoever_logs_in(tmp_path):
    log_in = Program(lambda pc: Door(pc).read_line(), fossil=True)
    script = lambda caller: iter([CTRL_T, "Bob\r", 1])  # noqa: E731
    call(PUTTY, RED_OR_BLACK, script, tmp_path, user=None, log_in=log_in)

    assert (recall(tmp_path, "Bob").plain, recall(tmp_path, "").plain) == (True, False)


@pytest.mark.parametrize(
    ("program", "keys", "words"),
    [
        (DEAL_1, [3, "1415", CTRL_T, 2, "u", "1415", 2], "Score 2"),
        (RED_OR_BLACK, [" ", "p2", CTRL_T, "5\rr", 15], "Turns 4"),
    ],
)
def test_a_journal_with_the_key_in_its_call_replays(tmp_path, program, keys, words):
    journal = recording.recorder(tmp_path / "journal")
    caller = call(SYNCTERM, program, lambda caller: iter(keys), tmp_path, journal=journal)
    recorded = recording.load(tmp_path / "journal")
    pc = replay_unseen(recorded)

    assert words in caller.text and words.encode() in bytes(pc.ega.planes[0][:4000:2])


def test_a_damaged_file_is_left_alone_and_costs_no_game(tmp_path):
    (tmp_path / "PICTURE.DAT").write_bytes(b"not ours" * 200)

    def script(caller):
        yield from (CTRL_T, 3)
        assert "7♦" in caller.text

    assert call(SYNCTERM, DEAL_1, script, tmp_path).is_done
    assert (tmp_path / "PICTURE.DAT").read_bytes() == b"not ours" * 200


def test_a_file_of_version_1_opens(tmp_path):
    shutil.copy(Path(__file__).parent / "samples/PICTURE-version-1.DAT", tmp_path / "PICTURE.DAT")

    assert [recall(tmp_path, name) for name in ("Ann", "Bob", "Cyd")] == [(1, 0), (1, 1), (0, 0)]

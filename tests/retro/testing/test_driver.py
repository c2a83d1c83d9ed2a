"""The public driver, as a programmer would use it."""

import math
import random
import re
import traceback

import numpy as np
import pytest

from games.kit import rtc
from games.kit.call import Call
from games.kit.door import Door
from games.kit.local import Canvas, Controls, sound
from games.kit.storage import Players
from hal import Mouse
from retro import Option, Program, testing
from retro.testing import turns
from tests.hal.dos.running import build

SCREENS = [[], ["--screen", "tiles"], ["--screen", "sixel"], ["--baud", 9600]]


def echo(pc):
    while (key := pc.interrupt(0x16, ah=0).al) != 27:
        pc.interrupt(0x10, ah=0x0E, al=key)
    raise SystemExit(7)


def picture(pc, mode=0x10):
    canvas = Canvas(pc, mode)
    canvas.circle(150, 80, 90, 2, filled=True)
    canvas.text(67, 45, "Score: 1,250 (best) ♠", 14)
    canvas.text(16, 144, "Press any key.", 15)
    canvas.show()
    pc.interrupt(0x16, ah=0)


def test_the_designs_example(tmp_path):
    with testing.start("rob", "--user", "Ann") as game:
        game.press("space")
        game.wait_for("Delay Speed", seconds=30)
        game.type("p100\r")
        game.wait(2)
        game.frame().save(tmp_path / "table.png")

        assert "$100" in game.text and game.status is None and (game.data / "ROB.DAT").exists()
    assert (game.status, game.data.exists()) == (0, False)


@pytest.mark.parametrize("screen", [*SCREENS, ["--screen", "ansi", "--charset", "utf8"]], ids=str)
def test_keys_reach_the_program_and_its_status_comes_back(start, screen):
    game = start(echo, *screen)
    game.type("Él 12")
    game.wait_for("Él 12")
    game.press("escape")

    assert game.wait_for_exit() == 7 and bool(game.sent) == bool(screen)
    with pytest.raises(RuntimeError, match="has ended"):
        game.press("a")


@pytest.mark.parametrize("screen", SCREENS, ids=str)
def test_the_player_sees_the_programs_pixels_and_their_words(start, screen):
    game = start(picture, *screen)
    game.wait_for(re.compile(r"Score: 1,250 \(best\) ♠\n+  Press any key\.$"))

    assert np.array_equal(game.frame().rgb(), game.pc.frame().rgb())


def test_words_are_read_in_the_small_font_too(start):
    lines = start(lambda pc: picture(pc, 0x0D)).text.splitlines()

    assert [lines[6].strip(), lines[18]] == ["Score: 1,250 (best) ♠", "  Press any key."]


@pytest.mark.parametrize("screen", SCREENS[:3], ids=str)
def test_a_click_and_a_drag_land_on_their_pixels(start, screen):
    seen = []

    def main(pc):
        Canvas(pc).show()
        controls = Controls(pc)
        while True:
            seen.extend(controls.events())
            pc.wait(0.01)

    game = start(main, *screen)
    game.wait(1)
    game.click(201, 103, "right")
    game.drag(11, 12, 300, 200)

    assert {Mouse(201, 103, 2), Mouse(11, 12, 1)} <= set(seen) and seen[-1] == Mouse(300, 200, 0)


def test_a_held_key_is_down_for_its_time(start):
    ticks = []

    def main(pc):
        controls = Controls(pc)
        while True:
            ticks.append(controls.held("right"))
            pc.wait(0.01)

    start(main).hold("right", 2)

    assert sum(ticks) == pytest.approx(200, abs=6) and not ticks[-1]


def test_a_program_may_end_while_a_key_is_down(start):
    game = start(echo)
    game.hold("escape")

    assert game.status == 7


def test_the_sound_is_the_tone_that_is_played(start):
    game = start(lambda pc: (sound(pc, 440), pc.wait(9)))
    game.wait(1)

    assert np.abs(np.fft.rfft(game.sound(1))).argmax() == 440


def test_every_run_has_the_same_seed_date_and_time():
    seen = []
    for options in [], [], ["--seed", 5, "--date", "2001-02-03"]:
        main = lambda pc: seen.append((Call.of(pc).seed, random.random(), str(rtc.now(pc))))  # noqa: E731
        testing.start(main, *options).close()

    assert seen[0] == seen[1] and seen[0][2] == "1991-09-16 12:00:00"
    assert (seen[2][0], seen[2][2]) == (5, "2001-02-03 12:00:00")


def test_a_program_takes_its_own_options_and_a_wrong_one_is_named(start):
    seen = []
    program = Program(lambda pc, heap: seen.append(heap), options=[Option("--heap", type=int)])

    assert start(program, "--heap", 3).status == 0 and seen == [3]
    for words, said in ([program, "--hep"], "--hep"), (["ports"], "no program"), (["x"], "'x'"):
        with pytest.raises(ValueError, match=said):
            start(*words)


def test_an_exception_arrives_with_the_programs_own_traceback(start):
    def faulty(pc):
        return 1 / (pc.interrupt(0x16, ah=0).al - ord("0"))

    game = start(faulty)
    with pytest.raises(ZeroDivisionError) as caught:
        game.press("0")

    assert traceback.extract_tb(caught.tb)[-1].name == "faulty" and game.status == 1


@pytest.mark.parametrize("seconds", [30, math.inf])
def test_a_script_that_is_a_key_short_fails_and_shows_the_screen(start, seconds):
    game = start(echo)
    game.type("abc")

    with pytest.raises(TimeoutError, match=r"(?s)'abcd' did not come.*\n\| abc$"):
        game.wait_for("abcd", seconds)
    with pytest.raises(TimeoutError, match="the end did not come"):
        game.wait_for_exit(seconds)
    game.press("escape")
    with pytest.raises(TimeoutError, match="ended before"):
        game.wait_for("abcd", seconds)


def test_a_program_that_never_lets_time_pass_does_not_hang(start, monkeypatch):
    def impatient(pc):
        while True:
            pc.wait(0)

    def stuck(pc):
        while pc.now < 1:
            pass

    assert start(impatient).pc.now >= 0.25
    monkeypatch.setattr(turns, "STUCK_SECONDS", 1)
    with pytest.raises(TimeoutError, match=r"(?s)without a wait.*in stuck"):
        start(stuck)


@pytest.mark.parametrize("screen", [[], ["--baud", 2400]], ids=str)
def test_a_hang_up_ends_a_door(start, screen):
    game = start("rob", "--user", "Ann", *screen)
    game.wait_for("any key")
    game.hang_up()

    assert game.status == 0 and b"any key" in game.sent


def test_nodes_on_one_data_folder_share_their_data_and_their_time(start):
    def main(pc):
        with Door(pc) as door, Players(pc, "ROOM.DAT", steps=0) as players:
            while True:
                with players.edit() as me:
                    me["steps"] += 1
                door.write(f"\r{[(name, it['steps']) for name, it in players.top('steps')]}")
                door.wait(1)

    ann, _ = (start(Program(main, fossil=True), "--user", name) for name in ("Ann", "Bob"))

    ann.wait_for("('Bob', 4)", seconds=5)


def test_a_dos_program_runs_the_same_every_time(tmp_path):
    code = "again: DOS 0800h\nDOS 2C00h\nin al, 40h\nSEE 'at', cx, dx, ax\njmp again"
    program, screens = build(tmp_path / "TIME.COM", code), []
    for _ in range(2):
        with testing.start("run", program) as game:
            game.press("a", "b", "c")
            screens.append(game.text)

    assert screens[0] == screens[1] and screens[0].count("at 0C00") == 3


def test_a_sequence_that_is_broken_off_hides_nothing_after_it(start):
    asks_for_rip = Program(lambda pc: Door(pc).write("\x1b[!\nHello"), fossil=True)

    assert "Hello" in start(asks_for_rip, "--screen", "ansi").text

import pydoc
import subprocess
import sys

import pytest

from games.kit import local
from games.kit.local import Colour, TextScreen, play, sound
from hal import Machine
from hal.conformance.runner import pitch
from tests.support.programs import environment


def rows(pc, count, width=12):
    return [pc.read(0xB8000 + 160 * row, 2 * width)[::2].decode("cp437") for row in range(count)]


def test_a_window_wraps_scrolls_and_gives_back_what_it_covered():
    screen = TextScreen(pc := Machine())
    screen.text(0, 1, "underneath!!", Colour.GREEN)
    with screen.window(1, 0, 8, 4, "Hi", Colour.YELLOW, Colour.BLUE) as window:
        window.write("gone\nabcdefgh")
        screen.show()
        assert rows(pc, 4) == [" ╔═ Hi ═╗   ", "u║abcdef║h!!", " ║gh    ║   ", " ╚══════╝   "]
        assert pc.read(0xB8000 + 160 + 5, 1) == b"\x1e"
    screen.show()

    assert rows(pc, 2) == [" " * 12, "underneath!!"]


@pytest.mark.parametrize(
    "arguments", [(75, 0, 9, 3), (0, 0, 2, 2, ""), (0, 0, 5, 5, None, Colour.RED, Colour.WHITE)]
)
def test_an_impossible_window_is_refused(arguments):
    with pytest.raises(ValueError):
        TextScreen(Machine()).window(*arguments)


def heard(pc):
    pc.wait(0.5)
    return round(pitch(pc, 0.4))


def test_a_tune_plays_in_the_background_at_basics_pitch_and_tempo():
    pc = Machine()

    assert play(pc, "ML T120 O2 A > A") == 1  # two crotchets at 120 a minute
    assert (pc.now, heard(pc), heard(pc), heard(pc)) == (0, 440, 880, 0)


def test_an_effect_interrupts_a_tune_that_repeats_and_an_empty_tune_stops_it():
    pc = Machine()
    play(pc, "MLO2A", repeat=True)
    assert [heard(pc), heard(pc)] == [440, 440]
    play(pc, "MLO3A")
    assert [heard(pc), heard(pc)] == [880, 440]
    play(pc, "")
    assert heard(pc) == 0


@pytest.mark.parametrize("tune", ["CDH", "O7C", "T20", "L", "C99", "MX", "N85"])
def test_what_basic_refuses_is_refused(tune):
    with pytest.raises(ValueError, match="PLAY"):
        play(Machine(), tune)


def test_a_tone_that_the_timer_cannot_make_is_refused():
    with pytest.raises(ValueError, match="Hz"):
        sound(Machine(), 5)


def test_dir_and_help_show_every_public_name():
    assert set(local.__all__) <= set(dir(local))
    assert "class Canvas" in pydoc.render_doc(local, renderer=pydoc.plaintext)


def test_text_and_tunes_load_no_numpy():
    script = (
        "import sys, hal; from games.kit.local import TextScreen, play\n"
        "TextScreen(pc := hal.Machine()).show(); play(pc, 'C'); exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], env=environment()).returncode == 0

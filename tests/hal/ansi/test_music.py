"""Pitches are those of equal temperament. Lengths are from GW-BASIC's manual, under PLAY."""

import pytest

from hal import Machine
from hal.conformance.runner import pitch
from hal.sound.music import MusicReader


def notes(tune):
    return list(MusicReader().notes(tune))


@pytest.mark.parametrize(
    ("tune", "hertz"),
    [
        ("O2A", 440.0),
        ("O2C", 261.63),
        ("o2 c#", 277.18),
        ("O2C+", 277.18),
        ("O2B-", 466.16),
        ("O2>A", 880.0),
        ("O2<A", 220.0),
        ("O0<C", 65.41),
        ("O6>B", 7902.13),
        ("C", 1046.5),  # octave 4 unless told
        ("N1", 65.41),
        ("N34", 440.0),
        ("N84", 7902.13),
    ],
)
def test_a_note_has_its_pitch(tune, hertz):
    assert notes(tune)[0][0] == pytest.approx(hertz, abs=0.01)


@pytest.mark.parametrize(
    ("tune", "seconds"),
    [
        ("C", 0.5),  # a quarter note, at 120 a minute
        ("C1", 2),
        ("L8C", 0.25),
        ("L8C2C", 1.25),
        ("T60C", 1),
        ("C.", 0.5 * 3 / 2),
        ("C..", 0.5 * 9 / 4),
        ("P2", 1),
        ("N0", 0.5),
        ("T0L0C", 4 * 60 / 32),  # the slowest and longest that there are
        ("T999L999C", 4 * 60 / 255 / 64),
    ],
)
def test_a_note_takes_its_time(tune, seconds):
    assert sum(length for _, length in notes(tune)) == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("style", "part"), [("", 7 / 8), ("MLMN", 7 / 8), ("ML", 1), ("MS", 3 / 4), ("MFMB", 7 / 8)]
)
def test_the_style_says_how_much_of_a_note_sounds(style, part):
    assert [length for hertz, length in notes(f"{style}T60CP4N0") if hertz] == [part]


def test_settings_carry_over_to_the_next_tune():
    player = MusicReader()
    assert not list(player.notes("MLT60L2O2"))

    assert list(player.notes("A")) == [(440, 2)]


def test_the_console_plays_a_tune_on_the_speaker_and_shows_none_of_it():
    pc, heard = Machine(), []
    pc.console.feed(b"\x1b[MFMLT60O2A>A\x0e")
    for _ in range(3):
        pc.wait(0.9)
        heard.append(pitch(pc))
        pc.wait(0.1)

    assert heard == pytest.approx([440, 880, 0], rel=0.002)
    assert pc.read(0xB8000, 160)[::2] == b" " * 80

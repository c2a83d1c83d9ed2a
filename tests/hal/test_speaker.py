import numpy as np
import pytest

from hal import Machine
from hal.conformance.runner import pitch
from hal.sound.synth import render

CLOCK_HZ, RATE = 1_193_182, 44_100


def sounding(count, control=0xB6):
    pc = Machine()
    for port, value in (0x43, control), (0x42, count & 0xFF), (0x42, count >> 8), (0x61, 3):
        pc.outb(port, value)
    pc.wait(2.1)
    return pc


def spectrum(pc, rate=RATE):
    """Amplitudes, half a hertz apart."""
    window = np.blackman(2 * rate)
    return np.abs(np.fft.rfft(pc.sound(2, rate) * window)) * 2 / window.sum()


@pytest.mark.parametrize("rate", [22_050, 44_100, 48_000])
@pytest.mark.parametrize("count", [4561, 2712, 1193, 597, 151])
def test_the_pitch_is_within_a_tenth_of_a_percent(count, rate):
    assert spectrum(sounding(count), rate).argmax() / 2 == pytest.approx(CLOCK_HZ / count, rel=1e-3)


def test_a_square_wave_has_odd_harmonics_that_fall_as_one_over_n():
    amplitudes = spectrum(sounding(1194))
    bins = [round(2 * n * CLOCK_HZ / 1194) for n in range(1, 6)]
    levels = [np.linalg.norm(amplitudes[at - 4 : at + 5]) for at in bins]

    assert np.divide(levels, levels[0]) == pytest.approx([1, 0, 1 / 3, 0, 1 / 5], abs=0.01)


@pytest.mark.parametrize("count", [1193, 239, 120, 80])
def test_aliases_stay_55_db_below_the_tone(count):
    amplitudes = spectrum(sounding(count))
    tone = amplitudes.max()
    for harmonic in np.arange(0, RATE / 2, CLOCK_HZ / count):
        amplitudes[max(round(2 * harmonic) - 40, 0) : round(2 * harmonic) + 40] = 0

    assert amplitudes.max() < tone * 10 ** (-55 / 20)


@pytest.mark.parametrize("count", [2, 18, 40])
def test_a_tone_above_hearing_does_not_fold_down(count):
    assert np.abs(sounding(count).sound(1)).max() < 0.002


def test_mode_2_sounds_the_same_pitch_as_thin_pulses():
    amplitudes = spectrum(sounding(1193, control=0xB4))

    assert np.argmax(amplitudes > amplitudes.max() / 2) / 2 == pytest.approx(1000.15, rel=1e-3)
    assert amplitudes.max() < 0.01


def test_toggling_the_data_bit_makes_a_tone():
    pc = Machine()
    for half in range(600):
        pc.outb(0x61, half % 2 * 2)
        pc.wait(0.001)

    assert pitch(pc) == pytest.approx(500, rel=1e-3)


def test_the_sound_stops_with_the_gate_and_the_data_bit():
    pc = sounding(1193)
    pc.outb(0x61, 0)
    pc.wait(0.2)
    samples = np.abs(pc.sound(0.4))

    assert samples[: RATE // 10].max() > 0.4
    assert samples[-RATE // 10 :].max() < 1e-6


def test_pieces_rendered_apart_join_exactly():
    pc = sounding(1193)
    pc.outb(0x42, 0x00)
    pc.outb(0x42, 0x03)
    pc.wait(0.1)
    first = round(2.05 * RATE)

    pieces = [render(pc.speaker, first + at, 441, RATE) for at in range(0, 4410, 441)]

    assert np.concatenate(pieces) == pytest.approx(render(pc.speaker, first, 4410, RATE), abs=1e-5)


def test_the_bell_sounds_without_holding_the_program_up():
    pc = Machine()
    pc.interrupt(0x10, ax=0x0E07)
    assert pc.now == 0

    pc.wait(0.5)

    assert pitch(pc) == pytest.approx(896, rel=1e-3)
    assert not pc.inb(0x61) & 3


def test_a_square_wave_with_a_count_of_1_is_a_low_buzz():
    pc = Machine()
    for port, value in (0x43, 0xB6), (0x42, 1), (0x42, 0), (0x61, 3):
        pc.outb(port, value)
    pc.wait(2)

    assert pitch(pc, 2) == pytest.approx(18.2, rel=0.01)


@pytest.mark.parametrize(
    ("control", "levels"),
    [(0xB2, "0000011111"), (0xBA, "1111101111")],
    ids=["mode 1 is low for the count", "mode 5 is low for one clock after it"],
)
def test_the_gate_triggers_modes_1_and_5_and_its_fall_does_not_stop_them(control, levels):
    pc = Machine()
    for port, value in (0x43, control), (0x42, 5), (0x42, 0):
        pc.outb(port, value)

    def output_after(clocks):
        pc.wait(clocks / 1_193_182)
        pc.outb(0x43, 0xE8)
        return str(pc.inb(0x42) >> 7)

    assert output_after(2) + output_after(100) == "11"
    for _ in range(2):
        pc.outb(0x61, 1)
        pc.outb(0x61, 0)
        assert "".join(map(output_after, [0.5] + [1] * 9)) == levels

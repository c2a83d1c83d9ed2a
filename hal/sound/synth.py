"""The speaker's waves as band-limited samples.

Each sample depends only on its own time, so pieces rendered apart join without a click.
"""

import numpy as np
from numpy.typing import NDArray

from hal.chips.timer import CLOCK_HZ
from hal.sound.speaker import Speaker

_OVERSAMPLING = 8
_TAPS = 32 * _OVERSAMPLING
_CUTOFF = 0.38 / _OVERSAMPLING  # of the sample rate: 17 kHz at 44,100
_CONE_SECONDS = 0.02  # a cone held at one level makes no sound after this long

_LOW_PASS = np.sinc(2 * _CUTOFF * (np.arange(_TAPS) - (_TAPS - 1) / 2)) * np.blackman(_TAPS)
_LOW_PASS /= _LOW_PASS.sum()


def render(speaker: Speaker, first: int, count: int, rate: int) -> NDArray[np.float32]:
    """Samples `first` to `first + count`, counted from power-on. A square wave spans ±0.5."""
    step = CLOCK_HZ / rate / _OVERSAMPLING
    cone = int(_CONE_SECONDS * rate) * _OVERSAMPLING
    lead_in = cone + _TAPS
    times = np.arange(first * _OVERSAMPLING - lead_in, (first + count) * _OVERSAMPLING) * step
    waves = speaker.waves(times[0], times[-1])
    if count == 0 or (len(waves) < 2 and not any(wave.period for wave in waves)):
        return np.zeros(count, np.float32)

    # Each step takes the exact area under the output, so an edge inside a step is not lost.
    start, period, high, origin = np.array(waves, np.float64).T
    steady = period == 0
    period = np.where(steady, 1, period)

    def area(wave: NDArray[np.intp], at: NDArray[np.float64]) -> NDArray[np.float64]:
        phase = (at - origin[wave]) % period[wave]
        # A tone swings about its own mean, so it starts and stops without a thump.
        swing = np.minimum(phase, high[wave]) - phase * high[wave] / period[wave]
        return np.asarray(np.where(steady[wave], high[wave] * (at - start[wave]), swing))

    each = np.arange(len(waves))
    whole = area(each[:-1], start[1:]) - area(each[:-1], start[:-1])
    before = np.concatenate([[0], np.cumsum(whole)]) - area(each, start)
    times = np.maximum(times, start[0])
    current = np.searchsorted(start, times, "right") - 1
    total = (before[current] + area(current, times)) / step

    level = np.diff(total)[cone - 1 :] - (total[cone:] - total[:-cone]) / cone
    windows = np.lib.stride_tricks.sliding_window_view(level, _TAPS)[::_OVERSAMPLING][:count]
    samples: NDArray[np.float32] = np.einsum("ij,j->i", windows, _LOW_PASS).astype(np.float32)
    return samples

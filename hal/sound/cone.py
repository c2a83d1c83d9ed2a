"""The small paper cone in a PC's case, as a filter. The numbers are of its kind, not measured."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Resonance(NamedTuple):
    hertz: float
    q: float


BASS_ENDS = Resonance(380, 1.3)  # a high-pass: the cone's own resonance, with no box behind it
PAPER_RINGS, RING_GAIN = Resonance(2700, 1.6), 1.7  # a peak
TREBLE_ENDS = Resonance(4600, 0.9)  # a low-pass
_RING_OUT_SECONDS = 0.012


def _response(hertz: NDArray[np.float64]) -> NDArray[np.complex128]:
    """The three second-order sections, one after another."""
    bass, ring, treble = (1j * hertz / it.hertz for it in (BASS_ENDS, PAPER_RINGS, TREBLE_ENDS))
    high_pass = bass**2 / (bass**2 + bass / BASS_ENDS.q + 1)
    peak = 1 + (RING_GAIN - 1) * ring / PAPER_RINGS.q / (ring**2 + ring / PAPER_RINGS.q + 1)
    return np.asarray(high_pass * peak / (treble**2 + treble / TREBLE_ENDS.q + 1))


@cache
def _impulse_response(rate: int) -> NDArray[np.float32]:
    impulse = np.fft.irfft(_response(np.linspace(0, rate / 2, 2049)))
    return impulse[: int(_RING_OUT_SECONDS * rate)].astype(np.float32)


class Cone:
    """Give it one piece of sound after another; each rings on into the next."""

    def __init__(self, rate: int) -> None:
        self._impulse = _impulse_response(rate)
        self._earlier = np.zeros(len(self._impulse) - 1, np.float32)

    def play(self, samples: NDArray[np.float32]) -> NDArray[np.float32]:
        joined = np.concatenate([self._earlier, samples])
        self._earlier = joined[len(samples) :]
        return np.convolve(joined, self._impulse, "valid").astype(np.float32)

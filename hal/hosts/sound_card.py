"""The desktop's sound device, as a queue of samples. pygame's mixer can queue only one piece."""

import ctypes
import sys

import numpy as np
from numpy.typing import NDArray

from hal.hosts.sdl import sdl, without_stderr

RATE = 44_100
_SAMPLES_A_BITE = 512  # the device takes so many from the queue at a time
_SDL_INIT_AUDIO, _AUDIO_S16LSB = 0x10, 0x8010


class _AudioSpec(ctypes.Structure):
    _fields_ = (
        ("freq", ctypes.c_int),
        ("format", ctypes.c_uint16),
        ("channels", ctypes.c_uint8),
        ("silence", ctypes.c_uint8),
        ("samples", ctypes.c_uint16),
        ("padding", ctypes.c_uint16),
        ("size", ctypes.c_uint32),
        ("callback", ctypes.c_void_p),
        ("userdata", ctypes.c_void_p),
    )


def _may_have_a_device() -> bool:
    """Where Windows has none, opening one waits eight seconds for it."""
    return sys.platform != "win32" or bool(sdl.SDL_GetNumAudioDevices(0))


class SoundCard:
    def __init__(self) -> None:
        self._device: int | None = None  # 0 where there is none

    def open(self) -> bool:
        """Say whether there is a device. Opening it is slow, and then it costs a little CPU."""
        if self._device is None:
            wanted = _AudioSpec(RATE, _AUDIO_S16LSB, channels=1, samples=_SAMPLES_A_BITE)
            self._device = 0
            with without_stderr():
                if not sdl.SDL_InitSubSystem(_SDL_INIT_AUDIO) and _may_have_a_device():
                    self._device = sdl.SDL_OpenAudioDevice(None, 0, ctypes.byref(wanted), None, 0)
                    sdl.SDL_PauseAudioDevice(self._device, 0)
        return bool(self._device)

    @property
    def queued(self) -> int:
        """The samples that it has yet to play."""
        return int(sdl.SDL_GetQueuedAudioSize(self._device)) // 2

    def queue(self, samples: NDArray[np.float32]) -> None:
        """From -1 to 1."""
        data = (samples.clip(-1, 1) * 0x7FFF).astype("<i2").tobytes()
        sdl.SDL_QueueAudio(self._device, data, len(data))

"""The speaker through the sound card. Without one, the program plays on in silence."""

import sys

import numpy as np

from hal.chips.timer import CLOCK_HZ
from hal.hosts.sdl import pygame, sdl, without_stderr
from hal.machine import Machine
from hal.sound.synth import render

RATE = 44_100
_VOLUME = 9000
# Sound is made from what has already happened. It runs two pieces behind, so that the mixer
# always has the next one in hand.
_PIECE = int(0.03 * RATE)
_FURTHEST_BEHIND = RATE // 2
_RING_OUT = int(0.05 * RATE)
_SDL_INIT_AUDIO = 0x10


def _require_a_device() -> None:
    """Where Windows has no sound device, opening the mixer waits eight seconds for one."""
    if sys.platform == "win32" and not pygame.mixer.get_init():
        has_one = not sdl.SDL_InitSubSystem(_SDL_INIT_AUDIO) and sdl.SDL_GetNumAudioDevices(0)
        sdl.SDL_QuitSubSystem(_SDL_INIT_AUDIO)  # or pygame would take its mixer to be open
        if not has_one:
            raise pygame.error("there is no sound device")


class Audio:
    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        self._channel: pygame.mixer.Channel | None = None
        self._unavailable, self._is_idle = False, True
        self._next = int(pc.now * RATE)  # the first sample not yet handed to the mixer

    def feed(self) -> bool:
        """Say whether a sound is under way, and so needs feeding again soon."""
        now = int(self._pc.now * RATE)
        self._next = max(self._next, now - _FURTHEST_BEHIND)
        if self._unavailable or not self._sounds(self._next - _RING_OUT, now):
            self._next = now
            return False
        if not (channel := self._channel or self._open()):
            return False
        # Between two pieces the channel is idle for an instant, and playing then would drop one.
        # Its queue cannot be trusted, because a piece that was queued too late stays for ever.
        was_idle, self._is_idle = self._is_idle, not channel.get_busy()
        if self._is_idle:
            if was_idle and now - self._next >= 2 * _PIECE:
                self._next = max(self._next, now - 4 * _PIECE)
                channel.play(self._take(_PIECE))
                self._is_idle = False
        elif channel.get_queue() is None and now - self._next >= _PIECE:
            channel.queue(self._take(now - self._next))
        return True

    def _sounds(self, first: int, last: int) -> bool:
        waves = self._pc.speaker.waves(first * CLOCK_HZ / RATE, last * CLOCK_HZ / RATE)
        return len(waves) > 1 or any(wave.period for wave in waves)

    def _open(self) -> pygame.mixer.Channel | None:
        """Open the device only for the first sound, as that is slow and then costs CPU."""
        try:
            with without_stderr():
                _require_a_device()
                pygame.mixer.init(RATE, -16, 1, 512, allowedchanges=0)
            self._channel = pygame.mixer.Channel(0)
        except (pygame.error, NotImplementedError):
            self._unavailable = True
        return self._channel

    def _take(self, count: int) -> pygame.mixer.Sound:
        samples = render(self._pc.speaker, self._next, count, RATE)
        self._next += count
        return pygame.mixer.Sound(buffer=(samples * _VOLUME).astype(np.int16).tobytes())

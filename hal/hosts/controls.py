"""What the panel's buttons are, and what they do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hal.clock import RealClock
from hal.hosts.desktop_window import DesktopWindow
from hal.hosts.monitors import MONITORS, Look
from hal.hosts.sheet import Button, Row
from hal.hosts.window_picture import WindowPicture
from hal.hosts.window_settings import LOUDEST, SPEAKERS, Choices, remember
from hal.machine import Machine

if TYPE_CHECKING:
    from hal.hosts.capture import Recording

SPEEDS = 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 100  # times an AT


class Controls:
    def __init__(
        self,
        desktop: DesktopWindow,
        memory: Path | None,
        choices: Choices,
        may_pause: bool,
        only_watches: bool,
    ) -> None:
        self._desktop, self._memory, self.choices = desktop, memory, choices
        self.may_pause, self._only_watches = may_pause, only_watches
        self.recording: Recording | None = None
        self._clock: RealClock | None = None  # the machine's, if it may be stopped
        self.note = ""  # what came of the last screenshot or recording

    def show(self, pc: Machine, picture: WindowPicture, title: str) -> None:
        self._pc, self._picture, self._title = pc, picture, title
        self._clock = pc.clock if self.may_pause and isinstance(pc.clock, RealClock) else None

    def close(self) -> None:
        self.pause(False)
        if self.recording:
            self._record_or_stop()

    @property
    def look(self) -> Look:
        return MONITORS[self.choices.monitor]

    def rows(self, inspect: Callable[[], None], close: Callable[[], None]) -> list[Row]:
        pc, choices = self._pc, self.choices
        machine = [Button("Inspector", inspect), Button("Close", close)]
        if self._clock:
            pause = Button("Pause", lambda: self.pause(not self.is_paused), self.is_paused)
            machine[:0] = pause, Button("Step", partial(self._clock.stop, pc.beam.frame_seconds))
        rows = [Row("Machine", machine)]
        if pc.cpu and not self._only_watches:
            slower, faster = (partial(self._change_speed, it) for it in (-1, 1))
            speed = "Full speed" if pc.cpu.speed >= SPEEDS[-1] else f"{pc.cpu.speed:g} x an AT"
            rows.append(Row("Speed", [Button("Slower", slower), Button("Faster", faster)], speed))
        picture = [
            Button("Screenshot", self._take_screenshot),
            Button("Record", self._record_or_stop, bool(self.recording)),
            Button("Full screen", self._desktop.toggle_full_screen, self._desktop.is_full_screen),
        ]
        rows += [Row("Picture", picture), self._one_of("monitor", list(MONITORS))]
        if not self._only_watches:
            volume = [
                Button("-", partial(self._change_volume, -1)),
                Button("+", partial(self._change_volume, 1)),
                Button(
                    "Mute", partial(self.choose, is_muted=not choices.is_muted), choices.is_muted
                ),
            ]
            level = ("░" if choices.is_muted else "■") * choices.volume
            rows += [self._one_of("speaker", list(SPEAKERS))]
            rows += [Row("Volume", volume, level.ljust(LOUDEST, "·"))]
        return rows

    def choose(self, **changes: object) -> None:
        """Change some choices, and remember them."""
        vars(self.choices).update(changes)
        remember(self._memory, self._desktop.placement_to_remember(), self.choices)

    @property
    def is_paused(self) -> bool:
        return bool(self._clock and self._clock.is_stopped)

    def pause(self, on: bool) -> None:
        if self._clock:
            (self._clock.stop if on else self._clock.restart)()

    def record_frame(self) -> None:
        if self.recording:
            with self._saving():
                recording, self.recording = self.recording, None  # a full disk ends it
                recording.add(self._picture.frame, self.look, self._pc.clock.now())
                self.recording = recording

    def _one_of(self, choice: str, names: list[str]) -> Row:
        chosen = getattr(self.choices, choice)
        buttons = [Button(it, partial(self.choose, **{choice: it}), it == chosen) for it in names]
        return Row(choice.capitalize(), buttons)

    def _change_volume(self, step: int) -> None:
        self.choose(volume=max(1, min(self.choices.volume + step, LOUDEST)), is_muted=False)

    def _change_speed(self, step: int) -> None:
        if cpu := self._pc.cpu:
            cpu.speed = next(
                (it for it in SPEEDS[::step] if (it - cpu.speed) * step > 0), cpu.speed
            )

    def _take_screenshot(self) -> None:
        from hal.hosts.capture import save_screenshot

        with self._saving():
            picture = self._picture
            path = save_screenshot(self._title, picture.frame, picture.area.size, self.look)
            self.note = f"Saved {path}"

    def _record_or_stop(self) -> None:
        from hal.hosts.capture import Recording

        with self._saving():
            recording, self.recording = self.recording, None
            if recording:
                recording.finish(self._pc.clock.now())
                self.note = f"Saved {recording.path}"
            else:
                self.recording = Recording(self._title)
                self.note = f"Recording to {self.recording.path}"

    @contextmanager
    def _saving(self) -> Iterator[None]:
        """A picture that cannot be saved must not end the game."""
        try:
            yield
        except OSError as error:
            self.note = f"Not saved: {error.strerror or error} {error.filename or ''}"

"""The inspector as pages in a window. It draws them and takes keys and clicks."""

import textwrap
from collections.abc import Callable
from functools import partial

from PIL import Image

from hal.clock import RealClock
from hal.events import Key, Mouse
from hal.inspector import pictures, registers
from hal.inspector.drawing import BAR, COLUMN, CYAN, INK, PAPER, RED, ROW, WHITE, YELLOW, write
from hal.inspector.inspector import Inspector
from hal.machine import Machine
from hal.scancodes import GREY

WIDTH, HEIGHT = 640, 480
PAGES = "Warnings", "Screen", "Planes", "Memory", "Palette", "Registers", "Trace"

_PICTURES = {
    "Screen": pictures.screen,
    "Planes": pictures.planes,
    "Memory": pictures.memory,
    "Palette": pictures.palette,
}
_SHRUNK = "Planes", "Memory"  # these do not fit at full size
_FILTERS = {
    "Registers": (
        "all",
        "sequencer",
        "graphics",
        "attributes",
        "crtc",
        "timer",
        "pic",
        "uart",
        "keyboard",
    ),
    "Trace": ("all", "ega", "timer", "pic", "uart", "keyboard", "mouse", "dos", "other"),
}
_BAR_HEIGHT = 20
_TOP, _BOTTOM = 2 * _BAR_HEIGHT, HEIGHT - _BAR_HEIGHT
_ROOM = WIDTH, _BOTTOM - _TOP
_ROWS, _COLUMNS = _ROOM[1] // ROW, WIDTH // COLUMN - 1
_PAN = 80  # pixels, for an arrow key
_TRACE_ENTRIES = 300
_NO_WARNINGS = (
    "Nothing looks wrong.",
    "Ports have been traced since this was opened. To catch a mistake that the program makes "
    "when you press a key, press W here, play, and come back.",
)

Action = Callable[[], object]
Line = tuple[str, str]  # text and colour


class Viewer:
    def __init__(self, pc: Machine, can_pause: bool = True) -> None:
        self._pc, self.is_open = pc, False
        self._clock = pc.clock if can_pause and isinstance(pc.clock, RealClock) else None
        self._inspector: Inspector | None = None
        self._page, self._filters = PAGES[0], dict.fromkeys(_FILTERS, "all")
        self._scroll = 0  # lines from the top, or in the trace from the end
        self._centre: tuple[int, int] | None = None  # of a picture that is shown at full size
        self._shrunk_size, self._buttons_held = _ROOM, 0
        self._buttons: list[tuple[range, range, Action]] = []

    def open(self) -> None:
        self._inspector, self.is_open = self._inspector or Inspector(self._pc), True

    def close(self) -> None:
        if self._inspector:
            self._inspector.close()
        self._inspector, self.is_open = None, False

    def take(self, event: Key | Mouse) -> None:
        if isinstance(event, Mouse):
            is_click, self._buttons_held = event.buttons & ~self._buttons_held & 1, event.buttons
            if is_click:
                self._click(event.x, event.y)
            return
        for name, action in self._keys().items():
            if _is_key(event, name):
                action()

    def picture(self) -> Image.Image:
        image, self._buttons = Image.new("RGB", (WIDTH, HEIGHT), PAPER), []
        if self._inspector:
            warnings = self._inspector.warnings().splitlines()
            if self._page in _PICTURES:
                image.paste(self._page_picture(), (0, _TOP))
            else:
                self._draw_text(image, self._page_lines(self._inspector, warnings))
            self._draw_bars(image, len(warnings))
        return image

    def _keys(self) -> dict[str, Action]:
        return {
            **{str(number): partial(self._show, page) for number, page in enumerate(PAGES, 1)},
            "tab": partial(self._turn_page, 1),
            "shift+tab": partial(self._turn_page, -1),
            "left": partial(self._move, -1, 0),
            "right": partial(self._move, 1, 0),
            "up": partial(self._move, 0, -1),
            "down": partial(self._move, 0, 1),
            "pageup": partial(self._move, 0, -_ROWS),
            "pagedown": partial(self._move, 0, _ROWS),
            "z": partial(self._zoom, 0, 0),
            "space": self._pause,
            "s": self._step,
            "w": self._play_and_trace,
            "escape": self.close,
        }

    def _click(self, x: int, y: int) -> None:
        for across, down, action in self._buttons:
            if x in across and y in down:
                action()
        if _TOP <= y < _BOTTOM:
            self._zoom(x, y - _TOP)

    def _show(self, page: str) -> None:
        self._page, self._scroll, self._centre = page, 0, None

    def _turn_page(self, step: int) -> None:
        self._show(PAGES[(PAGES.index(self._page) + step) % len(PAGES)])

    def _filter(self, device: str) -> None:
        self._filters[self._page], self._scroll = device, 0

    def _move(self, across: int, down: int) -> None:
        if self._centre:
            x, y = self._centre
            self._centre = x + across * _PAN, y + max(min(down * _PAN, _ROOM[1]), -_ROOM[1])
        elif down:
            self._scroll += -down if self._page == "Trace" else down
        elif devices := _FILTERS.get(self._page):
            self._filter(
                devices[(devices.index(self._filters[self._page]) + across) % len(devices)]
            )

    def _zoom(self, x: int, y: int) -> None:
        if self._centre or self._page not in _SHRUNK:
            self._centre = None
        else:
            full, shrunk = _PICTURES[self._page](self._pc).size, self._shrunk_size
            self._centre = x * full[0] // shrunk[0], y * full[1] // shrunk[1]

    def _pause(self) -> None:
        if self._clock and self._clock.is_stopped:
            self._clock.restart()
        elif self._clock:
            self._clock.stop()

    def _step(self) -> None:
        if self._clock:
            self._clock.stop(after=self._pc.beam.frame_seconds)

    def _play_and_trace(self) -> None:
        self.is_open = False
        if self._clock:
            self._clock.restart()

    def _page_picture(self) -> Image.Image:
        if not self._centre:
            picture = _PICTURES[self._page](self._pc, _ROOM)
            self._shrunk_size = picture.size
            return picture
        picture = _PICTURES[self._page](self._pc)
        left, top = (
            max(min(centre - room // 2, whole - room), 0)
            for centre, room, whole in zip(self._centre, _ROOM, picture.size, strict=True)
        )
        self._centre = left + _ROOM[0] // 2, top + _ROOM[1] // 2
        return picture.crop(
            (left, top, min(left + WIDTH, picture.width), min(top + _ROOM[1], picture.height))
        )

    def _page_lines(self, inspector: Inspector, warnings: list[str]) -> list[Line]:
        if self._page == "Warnings":
            colours = {"!": RED, "?": YELLOW}
            paragraphs = ((text, colours.get(text[0], INK)) for text in warnings or _NO_WARNINGS)
            indent = 2 if warnings else 0
            return [line for it in paragraphs for line in (*_wrapped(*it, indent), ("", INK))]
        devices = {self._filters[self._page]} - {"all"}
        if self._page == "Registers":
            texts = inspector.registers(*devices).splitlines()
            return [
                line for it in texts for line in _wrapped(it, INK if it[0] == " " else CYAN, 37)
            ]
        texts = inspector.trace(*devices, last=_TRACE_ENTRIES).splitlines() or [" Nothing yet."]
        return [line for it in texts for line in _wrapped(it, RED if it[0] == "!" else INK, 29)]

    def _draw_text(self, image: Image.Image, lines: list[Line]) -> None:
        hidden = max(len(lines) - _ROWS, 0)
        self._scroll = max(min(self._scroll, hidden), 0)
        first = hidden - self._scroll if self._page == "Trace" else self._scroll
        for row, (text, colour) in enumerate(lines[first : first + _ROWS]):
            write(image, 2, _TOP + row * ROW, text, colour)
        if hidden:
            top, bottom = (_TOP + _ROOM[1] * row // len(lines) for row in (first, first + _ROWS))
            image.paste(INK, (WIDTH - 4, top, WIDTH - 1, bottom))

    def _draw_bars(self, image: Image.Image, warnings: int) -> None:
        tabs: dict[str, Action] = {
            f"{number} {page}": partial(self._show, page) for number, page in enumerate(PAGES, 1)
        }
        self._draw_buttons(image, 0, tabs, chosen=PAGES.index(self._page))
        if warnings:
            write(image, WIDTH - 4 * COLUMN, 3, f"{warnings:>2}!", RED)
        if devices := _FILTERS.get(self._page):
            filters: dict[str, Action] = {it: partial(self._filter, it) for it in devices}
            self._draw_buttons(
                image, _BAR_HEIGHT, filters, devices.index(self._filters[self._page])
            )
            write(image, WIDTH - 4 * COLUMN, _BAR_HEIGHT + 3, "← →")
        else:
            hint = (
                "Arrows move; Z or a click shrinks." if self._centre else "Z or a click enlarges."
            )
            text = hint if self._page in _SHRUNK else registers.mode(self._pc)
            write(image, 2, _BAR_HEIGHT + 3, text)
        is_paused = self._pc.clock.is_stopped
        actions: dict[str, Action] = {}
        if self._clock:
            actions = {
                f"Space {'Go on' if is_paused else 'Pause'}": self._pause,
                "S Step": self._step,
            }
        actions |= {"W Play and trace": self._play_and_trace, "Esc Close": self.close}
        self._draw_buttons(image, _BOTTOM, actions)
        time = f"{'Paused at ' * is_paused}{self._pc.now:.3f} s"
        write(
            image, WIDTH - (len(time) + 1) * COLUMN, _BOTTOM + 3, time, YELLOW if is_paused else INK
        )

    def _draw_buttons(
        self, image: Image.Image, y: int, buttons: dict[str, Action], chosen: int = -1
    ) -> None:
        x = 0
        for number, (label, action) in enumerate(buttons.items()):
            end = x + len(label) * COLUMN + 8
            image.paste(INK if number == chosen else BAR, (x, y + 1, end, y + _BAR_HEIGHT - 1))
            write(image, x + 4, y + 3, label, PAPER if number == chosen else WHITE)
            self._buttons.append((range(x, end + 2), range(y, y + _BAR_HEIGHT), action))
            x = end + 2


def _is_key(key: Key, name: str) -> bool:
    """A letter counts in either case and on any layout. The keypad's arrows count too."""
    if len(name) == 1:
        return chr(key.code & 0xFF).lower() == name
    return Key.of(name).code in (key.code, key.code | GREY)


def _wrapped(text: str, colour: str, indent: int) -> list[Line]:
    if len(text) <= _COLUMNS:  # most lines fit, and wrapping is slow
        return [(text, colour)]
    return [(it, colour) for it in textwrap.wrap(text, _COLUMNS, subsequent_indent=" " * indent)]

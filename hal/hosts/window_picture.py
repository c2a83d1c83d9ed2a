"""Paints a view in the window: the picture at 4:3, the border round it, and any status line."""

import numpy as np
from numpy.typing import NDArray

from hal.bios import fonts
from hal.cp437 import CP437
from hal.ega.frame import Frame
from hal.hosts.scaler import Scaler
from hal.hosts.sdl import pygame
from hal.hosts.view import WindowView

STATUS_HEIGHT = 20 / 480  # of the picture's
_STATUS_PALETTE = np.array([(0xAA, 0xAA, 0xAA), (0, 0, 0)], np.uint8)
_BLACK = 0, 0, 0
_SHARE_WITH_A_BORDER = 0.96


class _Pane:
    """A rectangle of the window that shows one frame."""

    def __init__(self, window: pygame.Surface, area: pygame.Rect) -> None:
        self._window, self.area = window, area
        # Pixels go straight to the window, unless the desktop has fewer than 32 bits for each.
        self._is_direct = window.get_bytesize() == 4 and window.get_rect().contains(area)
        self._surface = window if self._is_direct else pygame.Surface(area.bottomright, 0, 32)
        self._scaler: Scaler | None = None

    def draw(self, frame: Frame) -> list[pygame.Rect]:
        if self._scaler is None or self._scaler.source != frame.indices.shape:
            self._scaler = Scaler(frame.indices.shape, *self.area.size)
        shifts = np.array(self._surface.get_shifts()[:3], np.uint32)
        colours = (frame.palette.astype(np.uint32) << shifts).sum(axis=1, dtype=np.uint32)
        colours |= np.uint32(self._surface.get_masks()[3] & 0xFFFFFFFF)  # opaque, if it has alpha
        area = self.area
        target = pygame.surfarray.pixels2d(self._surface).T
        boxes = self._scaler.paint(
            frame.indices, colours, target[area.top : area.bottom, area.left : area.right]
        )
        del target  # it locks the surface
        parts = [
            pygame.Rect(
                across.start, down.start, across.stop - across.start, down.stop - down.start
            )
            for down, across in boxes
        ]
        for part in parts:
            part.move_ip(area.topleft)
            if not self._is_direct:
                self._window.blit(self._surface, part, part)
        return parts


class WindowPicture:
    _shown: object
    _shown_status: str | None

    def __init__(self, view: WindowView, extra_height: float) -> None:
        self._view, self._extra_height = view, extra_height
        self._border: tuple[int, int, int] = _BLACK
        self._share = 1.0  # of the window that the picture may fill
        self._frame_size = 640, 350
        self.lay_out()

    def lay_out(self) -> None:
        window = pygame.display.get_surface()
        assert window
        width, height = (side * self._share for side in window.get_size())
        unit = max(int(min(width / 4, height / 3 / (1 + self._extra_height) + 1e-3)), 1)
        extra = round(3 * unit * self._extra_height)
        area = pygame.Rect(0, 0, 4 * unit, 3 * unit + extra)
        area.center = window.get_rect().center
        self._picture = _Pane(window, pygame.Rect(area.topleft, (4 * unit, 3 * unit)))
        strip = pygame.Rect(self._picture.area.bottomleft, (4 * unit, extra))
        self._status_line = _Pane(window, strip) if extra else None
        self._dirty = [window.fill(self._border)]
        self._shown = self._shown_status = None

    def paint(self) -> bool:
        """Show what has changed, and say whether anything had."""
        if (appearance := self._view.appearance()) != self._shown:
            if self._view.border != self._border:
                # Room is made for the first border that is not black, and then stays.
                self._border, self._share = self._view.border, _SHARE_WITH_A_BORDER
                self.lay_out()
            self._shown, frame = appearance, self._view.frame()
            self._frame_size = frame.indices.shape[1], frame.indices.shape[0]
            self._dirty += self._picture.draw(frame)
        if self._status_line and (status := self._view.status) != self._shown_status:
            self._shown_status = status
            text = Frame(_text_dots(status.ljust(80)[:80]), _STATUS_PALETTE)
            self._dirty += self._status_line.draw(text)
        dirty, self._dirty = self._dirty, []
        if dirty:
            pygame.display.update(dirty)
        return bool(dirty)

    def holds(self, point: tuple[int, int]) -> bool:
        return self._picture.area.collidepoint(point)

    @property
    def pixels_a_point(self) -> tuple[float, float]:
        area, (width, height) = self._picture.area, self._frame_size
        return width / area.width, height / area.height

    def pixel_at(self, point: tuple[int, int]) -> tuple[int, int]:
        """The frame's pixel that is nearest to a point of the window."""
        area, (width, height) = self._picture.area, self._frame_size
        x = (2 * (point[0] - area.x) + 1) * width // (2 * area.width)
        y = (2 * (point[1] - area.y) + 1) * height // (2 * area.height)
        return max(0, min(x, width - 1)), max(0, min(y, height - 1))


def _text_dots(text: str) -> NDArray[np.uint8]:
    glyphs = np.frombuffer(fonts.load(14), np.uint8).reshape(256, 14)
    return np.unpackbits(glyphs[[max(CP437.find(c), 0) for c in text]].T, axis=1)


def icon() -> pygame.Surface:
    heart = np.pad(_text_dots("♥")[2:12], ((0, 0), (2, 1))).T.repeat(3, 0).repeat(3, 1)
    return pygame.surfarray.make_surface(np.array([(255, 255, 255), (255, 0, 0)])[heart])

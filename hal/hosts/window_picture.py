"""Paints a view in the window: the picture at 4:3, the border round it, and any status line."""

from typing import NamedTuple

import numpy as np

from hal.ega.frame import Frame
from hal.hosts import lettering, tube
from hal.hosts.monitors import SHARP, Look
from hal.hosts.scaler import Scaler
from hal.hosts.sdl import pygame
from hal.hosts.view import WindowView

STATUS_HEIGHT = 20 / 480  # of the picture's
_STATUS_PALETTE = np.array([(0xAA, 0xAA, 0xAA), (0, 0, 0)], np.uint8)
_BLACK = 0, 0, 0
_SHARE_WITH_A_BORDER = 0.96


class Overlay(NamedTuple):
    """Something of the window's own, which lies over the picture."""

    image: pygame.Surface
    area: pygame.Rect


class _Pane:
    """A rectangle of the window that shows frames of one size."""

    def __init__(
        self, window: pygame.Surface, area: pygame.Rect, source: tuple[int, ...], look: Look
    ) -> None:
        self._window, self.area = window, area
        # Pixels go straight to the window, if the desktop has a byte for each colour.
        has_bytes = window.get_bytesize() == 4 and not any(it % 8 for it in window.get_shifts())
        self._is_direct = has_bytes and window.get_rect().contains(area)
        self._surface = window if self._is_direct else pygame.Surface(area.bottomright, 0, 32)
        self.scaler = Scaler(source, area.size, look, self._surface.get_shifts()[:3])

    def draw(self, frame: Frame) -> list[pygame.Rect]:
        area = self.area
        target = pygame.surfarray.pixels2d(self._surface).T
        boxes = self.scaler.paint(frame, target[area.top : area.bottom, area.left : area.right])
        del target  # it locks the surface
        parts = [
            pygame.Rect(
                across.start, down.start, across.stop - across.start, down.stop - down.start
            ).move(area.topleft)
            for down, across in boxes
        ]
        for part in () if self._is_direct else parts:
            self._window.blit(self._surface, part, part)
        return parts

    def fill_round(self, colour: tuple[int, int, int], outline: pygame.Rect) -> None:
        """The border, with its scan lines in step with the picture's."""
        outline = outline.clip(self._window.get_rect())
        rows = range(outline.top - self.area.top, outline.bottom - self.area.top)
        column = pygame.Surface((1, outline.height), 0, self._surface)
        pygame.surfarray.blit_array(column, self.scaler.plain(colour, rows)[None])
        self._window.blit(pygame.transform.scale(column, outline.size), outline)


class WindowPicture:
    def __init__(self, view: WindowView, extra_height: float, look: Look) -> None:
        self._view, self._extra_height, self._look = view, extra_height, look
        self._border: tuple[int, int, int] = _BLACK
        self._share = 1.0  # of the window that the picture may fill
        self.frame = view.frame()  # the one shown
        self._refresh: int | None = None  # in which it was painted
        self.is_behind = False  # whether a change is waiting for the next refresh
        self.lay_out()

    def lay_out(self) -> None:
        window, source = pygame.display.get_surface(), self.frame.indices.shape
        assert window
        width, height = (side * self._share for side in window.get_size())
        unit = max(int(min(width / 4, height / 3 / (1 + self._extra_height) + 1e-3)), 1)
        rows = tube.best_height(self._look, source[0], 3 * unit)
        size, extra = (round(rows * 4 / 3), rows), round(3 * unit * self._extra_height)
        whole = pygame.Rect(0, 0, size[0], rows + extra)
        whole.center = window.get_rect().center
        whole.topleft = max(whole.left, 0), max(whole.top, 0)  # in a window of a few pixels
        self._window, self.area = window, pygame.Rect(whole.topleft, size)
        self._picture = _Pane(window, self.area, source, self._look)
        strip = pygame.Rect(self.area.bottomleft, (size[0], extra))
        plain = SHARP._replace(phosphor=self._look.phosphor)
        self._status_line = _Pane(window, strip, (lettering.HEIGHT, 640), plain) if extra else None
        self._dirty = [window.fill(_BLACK)]
        if self._border != _BLACK:
            # A tube's border is a rim. Without one, the colour goes to the edges of the window.
            rim = 2 * round(whole.height * (1 / _SHARE_WITH_A_BORDER - 1) * 0.7)
            outline = window.get_rect() if self._look == SHARP else whole.inflate(rim, rim)
            self._picture.fill_round(self._border, outline)
        self._shown: object = None
        self._shown_status: str | None = None
        self._overlay: Overlay | None = None
        self._covered: Overlay | None = None  # what lies under it

    def paint(self, look: Look, overlay: Overlay | None) -> bool:
        """Show what has changed, and say whether anything had."""
        appearance, status = self._view.appearance(), self._view.status
        if look != self._look:
            self._look = look
            self.lay_out()
        shown = self._shown, self._shown_status, self._overlay
        self.is_behind = (appearance, status, overlay) != shown
        if not self.is_behind:
            return False
        if (refresh := self._view.refresh) is not None and refresh == self._refresh:
            return False
        self._refresh, self.is_behind = refresh, False
        if self._covered:
            self._window.blit(*self._covered)
        if appearance != self._shown:
            self._draw_picture()
        if self._status_line and status != self._shown_status:
            text = Frame(lettering.dots(status.ljust(80)[:80]), _STATUS_PALETTE)
            self._dirty += self._status_line.draw(text)
        self._shown, self._shown_status = appearance, status
        self._lay_over(overlay)
        dirty, self._dirty = self._dirty, []
        if dirty:
            pygame.display.update(dirty)
        return bool(dirty)

    def _draw_picture(self) -> None:
        before, self.frame, border = self.frame, self._view.frame(), self._view.border
        if border != self._border or before.indices.shape != self.frame.indices.shape:
            # Room is made for the first border that is not black, and then stays.
            self._share = self._share if border == _BLACK else _SHARE_WITH_A_BORDER
            self._border = border
            self.lay_out()
        self._dirty += self._picture.draw(self.frame)

    def _lay_over(self, overlay: Overlay | None) -> None:
        if overlay is not self._overlay:
            self._dirty += [it.area for it in (overlay, self._overlay) if it]
        self._overlay, self._covered = overlay, None
        if overlay:
            area = overlay.area.clip(self._window.get_rect())
            self._covered = Overlay(self._window.subsurface(area).copy(), area)
            self._window.blit(*overlay)

    def holds(self, point: tuple[int, int]) -> bool:
        return self.area.collidepoint(point)

    @property
    def pixels_a_point(self) -> tuple[float, float]:
        height, width = self.frame.indices.shape
        return width / self.area.width, height / self.area.height

    def pixel_at(self, point: tuple[int, int]) -> tuple[int, int]:
        """The frame's pixel that is nearest to a point of the window."""
        area, (height, width) = self.area, self.frame.indices.shape
        x = (2 * (point[0] - area.x) + 1) * width // (2 * area.width)
        y = (2 * (point[1] - area.y) + 1) * height // (2 * area.height)
        return max(0, min(x, width - 1)), max(0, min(y, height - 1))


def icon() -> pygame.Surface:
    heart = np.pad(lettering.dots("♥")[2:12], ((0, 0), (2, 1))).T.repeat(3, 0).repeat(3, 1)
    return pygame.surfarray.make_surface(np.array([(255, 255, 255), (255, 0, 0)])[heart])

"""Rows of buttons as a picture, in the manner of a DOS dialog. It knows nothing of what they do."""

import textwrap
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hal.ega.frame import Frame
from hal.ega.monitor import enhanced_colour
from hal.hosts import lettering
from hal.hosts.sdl import pygame

_PALETTE = np.array([enhanced_colour(it) for it in (0, 1, 7, 0x3E, 0x3F)], np.uint8)
_BLACK, _BLUE, _GREY, _YELLOW, _WHITE = range(len(_PALETTE))
_COLUMNS, _TITLE_COLUMNS, _NOTE_LINES = 46, 9, 3
_MARGIN, _PADDING, _GAP, _BUTTON_HEIGHT = 10, 6, 6, 18
_PITCH = _BUTTON_HEIGHT + _GAP

Place = tuple[int, int]  # a row, and a button in it


class Button(NamedTuple):
    label: str
    press: Callable[[], object]
    is_on: bool = False


class Row(NamedTuple):
    title: str
    buttons: list[Button]
    value: str = ""  # shown after the buttons


def button_areas(rows: list[Row]) -> dict[Place, pygame.Rect]:
    areas = {}
    for number, row in enumerate(rows):
        left = _MARGIN + _TITLE_COLUMNS * lettering.WIDTH
        for column, button in enumerate(row.buttons):
            size = len(button.label) * lettering.WIDTH + 2 * _PADDING, _BUTTON_HEIGHT
            areas[number, column] = area = pygame.Rect((left, _MARGIN + number * _PITCH), size)
            left = area.right + _GAP
    return areas


def sheet(rows: list[Row], focus: Place, note: str) -> Frame:
    bottom = _MARGIN + len(rows) * _PITCH
    frame = _box(_COLUMNS * lettering.WIDTH, bottom + _NOTE_LINES * lettering.HEIGHT + _MARGIN)
    for place, area in button_areas(rows).items():
        row = rows[place[0]]
        button, top = row.buttons[place[1]], area.top + 2
        if place == focus:
            _fill(frame, area.inflate(4, 4), _YELLOW)
        _fill(frame, area, _BLACK if button.is_on else _WHITE if place == focus else _GREY)
        _write(frame, area.left + _PADDING, top, button.label, _YELLOW if button.is_on else _BLACK)
        if button is row.buttons[-1]:
            _write(frame, _MARGIN, top, row.title, _WHITE)
            _write(frame, area.right + 2 * _GAP, top, row.value, _WHITE)
    for number, line in enumerate(
        textwrap.wrap(note, _COLUMNS, break_on_hyphens=False)[-_NOTE_LINES:]
    ):
        _write(frame, _MARGIN, bottom + number * lettering.HEIGHT, line, _GREY)
    return frame


def tab(text: str) -> Frame:
    frame = _box(len(text) * lettering.WIDTH, _BUTTON_HEIGHT + 2)
    _write(frame, _MARGIN, 3, text, _WHITE)
    return frame


def _box(text_width: int, height: int) -> Frame:
    indices = np.full((height, text_width + 2 * _MARGIN), _WHITE, np.uint8)
    indices[1:-1, 1:-1] = _BLUE
    return Frame(indices, _PALETTE)


def _fill(frame: Frame, area: pygame.Rect, colour: int) -> None:
    frame.indices[area.top : area.bottom, area.left : area.right] = colour


def _write(frame: Frame, x: int, y: int, text: str, colour: int) -> None:
    lit = lettering.dots(text).astype(bool)
    frame.indices[y : y + lettering.HEIGHT, x : x + lit.shape[1]][lit] = colour

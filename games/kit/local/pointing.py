"""What the mouse's gestures mean among widgets: a press, a click, or a card being dragged."""

from dataclasses import replace

from games.kit.cells import Box, Cell
from games.kit.local.input import Gesture, MouseInput
from games.kit.local.widgets import Action, CardSpot, Drag, Label, Part, action_of

CLICK, RIGHT_CLICK = "click", "right click"  # The first is a click that is on no widget.

_DRAG_COLUMNS, _DRAG_ROWS = 3, 2  # A press that moves less within its card is an unsteady click.


def _part_at(parts: list[Part], cell: Cell) -> Part | None:
    for part in reversed(parts):
        if not isinstance(part, Label) and action_of(part) is not None and part.box.holds(cell):
            return part
    return None


class Pointing:
    def __init__(self) -> None:
        self.pressed: Action | None = None
        self.carried: CardSpot | None = None  # as it lay when it was picked up
        self._carried_by = 0, 0  # columns and rows

    def let_go(self) -> None:
        self.pressed = self.carried = None

    def follow(self, given: MouseInput, parts: list[Part]) -> Action | Drag | None:
        """What the gesture chooses, if anything."""
        first, last = _part_at(parts, given.origin), _part_at(parts, given.cell)
        source, target = (action_of(part) if part else None for part in (first, last))
        across, down = given.cell[0] - given.origin[0], given.cell[1] - given.origin[1]
        is_far = abs(across) >= _DRAG_COLUMNS or abs(down) >= _DRAG_ROWS or target != source
        carried = None
        if isinstance(first, CardSpot) and first.card and first.draggable:
            carried = first if is_far or self.carried else None
        is_over_spot = carried is not None and isinstance(last, CardSpot)
        self.let_go()
        if given.gesture is Gesture.HOLD:
            self.carried, self._carried_by = carried, (across, down)
            self.pressed = target if target == source or is_over_spot else None
        elif given.gesture is Gesture.RIGHT_CLICK:
            return RIGHT_CLICK
        elif given.gesture is Gesture.CLICK:
            if source is None or target is None:
                return CLICK
            return target if target == source else Drag(source, target) if is_over_spot else CLICK
        return None

    def as_held(self, parts: list[Part]) -> list[Part]:
        """The parts with a pressed card lit, or a carried one on top and its target lit."""
        carried = self.carried if self.carried in parts else None
        if carried is None and self.pressed is None:
            return parts
        spots = [part for part in parts if isinstance(part, CardSpot)]
        if carried:
            lights = self.pressed in carried.fits
        else:
            lights = not any(spot.selected or spot.hinted for spot in spots)
        held: list[Part] = []
        for part in parts:
            if isinstance(part, CardSpot):
                if part == carried:
                    part = replace(part, card=None, selected=False, hinted=False)
                elif lights and part.action == self.pressed and part.card and not part.face_down:
                    part = replace(part, selected=True)
                elif carried and part.selected:
                    part = replace(part, selected=False)
            held.append(part)
        if carried:
            (column, row, width, height), (across, down) = carried.box, self._carried_by
            box = Box(column + across, row + down, width, height)
            held.append(CardSpot(box, carried.card, face_down=carried.face_down))
        return held

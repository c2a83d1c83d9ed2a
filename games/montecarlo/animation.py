"""Cards in motion. The game has already made its move, so an animation can be cut short."""

from collections.abc import Iterator
from contextlib import contextmanager

from games.kit.cards import Card
from games.montecarlo import fireworks, sounds
from games.montecarlo.rules import SIDE, SIZE, Table
from games.montecarlo.scene import Celebration, Sliding
from games.montecarlo.screen import Screen

PACES = {"Normal": 1.0, "Fast": 0.4, "Instant": 0.0, "Slow": 2.0}  # how long a deal takes

_FRAME = 1 / 40
_FRAMES_TO_CLOSE_ROWS, _FRAMES_TO_MOVE_UP = 7, 14


def deal(screen: Screen, before: Table | None, after: Table) -> None:
    """Consolidate what was there, left and then up, and deal the rest one card at a time."""
    scene, pace = screen.scene, PACES.get(screen.stage.options["speed"], 1.0) * screen.animates
    kept = sum(map(bool, before.tableau)) if before else 0
    if before and pace:
        scene.lay(before)
        _consolidate(screen, before, pace)
    scene.lay(after)
    dealt = [card for card in after.tableau[kept:] if card]
    if not (dealt and pace):
        screen.play(sounds.DEAL)
        return
    scene.tableau[kept:] = [None] * (SIZE - kept)
    scene.reserve += len(dealt)
    for place, card in enumerate(dealt, kept):
        if screen.stage.peek() and place > kept:
            break
        scene.reserve -= 1
        scene.tableau[place], scene.face_down = card, {place}
        screen.play(sounds.DEAL)
        if not screen.stage.peek():
            screen.stage.wait(_FRAME * pace)
        scene.face_down = set()
        screen.hold(_FRAME * pace)
    scene.lay(after)


def _consolidate(screen: Screen, table: Table, pace: float) -> None:
    """A card that leaves its row on the left comes in a row up, on the right."""
    scene = screen.scene
    rows = (list(filter(None, table.tableau[at : at + SIDE])) for at in range(0, SIZE, SIDE))
    closed: list[Card | None] = [it for row in rows for it in (row + [None] * SIDE)[:SIDE]]
    scene.tableau = closed
    screen.stage.slide(_FRAMES_TO_CLOSE_ROWS * _FRAME * pace)
    held = [(place, card) for place, card in enumerate(closed) if card]
    if not held or held[-1][0] == len(held) - 1:
        return
    scene.tableau, frames = [None] * SIZE, round(_FRAMES_TO_MOVE_UP * pace)
    for frame in range(1, frames + 1):
        scene.sliding = []
        for last, (first, card) in enumerate(held):
            row, column = divmod(round(first + (last - first) * frame / frames, 1), SIDE)
            scene.sliding.append(Sliding(card, column, row))
            if column > SIDE - 1:
                scene.sliding.append(Sliding(card, column - SIDE, row + 1))
        screen.hold(_FRAME)


@contextmanager
def celebrating(screen: Screen) -> Iterator[None]:
    """Play the show, or skip it for a key or click, and keep its last frame up meanwhile."""
    scene, stage, step = screen.scene, screen.stage, fireworks.FRAME_SECONDS
    try:
        for frame in range(0 if stage.peek() else fireworks.FRAMES):
            scene.celebration = Celebration(frame, screen.is_fast)
            if not frame:
                screen.start_tune(sounds.WIN)
            screen.hold(step)
            if key := stage.peek():
                if key == "escape" and screen.edition.guards_endings:
                    screen.choose()  # It ends the show, and must not close the dialog too.
                break
    finally:
        screen.start_tune(())
    scene.celebration = Celebration(fireworks.FRAMES, screen.is_fast)
    yield
    scene.celebration = None

"""Cards in motion. The game has already made its move, so an animation can be cut short."""

from games.kit.cards import Card
from games.montecarlo import sounds
from games.montecarlo.rules import SIDE, SIZE, Table
from games.montecarlo.scene import Sprite
from games.montecarlo.stage import Stage

_FRAME = 1 / 40
_FRAMES_TO_CLOSE_ROWS, _FRAMES_TO_MOVE_UP = 7, 14


def deal(stage: Stage, before: Table | None, after: Table) -> None:
    """Consolidate what was there, left and then up, and deal the rest one card at a time."""
    scene = stage.scene
    if not stage.animates:
        scene.lay(after)
        stage.play(sounds.DEAL)
        return
    held = [(card, place) for place, card in enumerate(before.tableau if before else ()) if card]
    scene.lay(before or after)
    cards, places = [card for card, _ in held], [place for _, place in held]
    rows = [place // SIDE for place in places]
    closed_rows = [row * SIDE + rows[:count].count(row) for count, row in enumerate(rows)]
    _slide(stage, cards, places, closed_rows, _FRAMES_TO_CLOSE_ROWS)
    _slide(stage, cards, closed_rows, list(range(len(cards))), _FRAMES_TO_MOVE_UP)

    scene.lay(after)
    dealt, scene.sprites = scene.sprites[len(cards) :], scene.sprites[: len(cards)]
    scene.reserve += len(dealt)
    for sprite in dealt:
        if stage.is_hurried and sprite is not dealt[0]:
            break
        scene.reserve -= 1
        scene.sprites.append(sprite._replace(card=None))
        stage.play(sounds.DEAL)
        stage.hold(_FRAME)
        scene.sprites[-1] = sprite
        stage.hold(_FRAME)
    scene.lay(after)
    if not dealt:
        stage.play(sounds.DEAL)


def _slide(stage: Stage, cards: list[Card], start: list[int], end: list[int], frames: int) -> None:
    """Move cards between places. One that leaves on the left comes in a row up, on the right."""
    for frame in range(1, frames + 1 if start != end else 0):
        stage.scene.sprites = []
        for card, first, last in zip(cards, start, end, strict=True):
            row, column = divmod(round(first + (last - first) * frame / frames, 1), SIDE)
            stage.scene.sprites.append(Sprite(card, column, row))
            if column > SIDE - 1 and row < SIZE // SIDE - 1:
                stage.scene.sprites.append(Sprite(card, column - SIDE, row + 1))
        stage.hold(_FRAME)

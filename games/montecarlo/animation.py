"""Cards in motion. Each animation only passes through pictures: the game has already moved on."""

from games.kit.cards import PACK, Card, Generator
from games.montecarlo import sounds
from games.montecarlo.rules import SIDE, SIZE, Table
from games.montecarlo.scene import TABLEAU_COLUMNS, Spark, Sprite
from games.montecarlo.stage import Stage

_FRAME = 1 / 40
_FRAMES_TO_CLOSE_ROWS, _FRAMES_TO_MOVE_UP = 7, 14
_CELEBRATION_FRAME = 0.05
_GRAVITY = 0.035  # card heights a frame, each frame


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
    """Along the order of play: a card that leaves on the left comes in one row up on the right."""
    for frame in range(1, frames + 1 if start != end else 0):
        stage.scene.sprites = []
        for card, first, last in zip(cards, start, end, strict=True):
            row, column = divmod(round(first + (last - first) * frame / frames, 1), SIDE)
            stage.scene.sprites.append(Sprite(card, column, row))
            if column > SIDE - 1 and row < SIZE // SIDE - 1:
                stage.scene.sprites.append(Sprite(card, column - SIDE, row + 1))
        stage.hold(_FRAME)


def celebrate(stage: Stage, chance: Generator) -> None:
    """A fountain of court cards under fireworks, for as long as the fanfare lasts."""
    scene = stage.scene
    courts = chance.shuffled(card for card in PACK if card.rank > 10 or card.rank == 1)
    beats = [hz for hz, seconds in sounds.WIN for _ in range(round(seconds / _CELEBRATION_FRAME))]
    throws = [((chance.below(21) - 10) / 130, 0.5 + chance.below(12) / 100) for _ in courts]
    bursts = [(4 + chance.below(TABLEAU_COLUMNS - 8), 3 + chance.below(12)) for _ in beats[::5]]
    try:
        for frame, hertz in enumerate(beats):
            scene.sprites = [
                Sprite(card, 2 + sideways * age, SIDE - upwards * age + _GRAVITY * age * age / 2)
                for turn, (card, (sideways, upwards)) in enumerate(zip(courts, throws, strict=True))
                if (age := frame - 3 * turn) > 0
            ]
            scene.sparks = [
                Spark(column + 2 * across * age, row + down * age, turn)
                for turn, (column, row) in enumerate(bursts)
                if 0 < (age := (frame - 5 * turn) // 2) < 5
                for across in (-1, 0, 1)
                for down in (-1, 0, 1)
                if (across or down) and column + 2 * across * age < TABLEAU_COLUMNS
            ]
            if not frame or hertz != beats[frame - 1]:
                stage.tone(hertz)
            stage.hold(_CELEBRATION_FRAME)
            if stage.is_hurried:
                break
    finally:
        stage.tone(0)
        scene.sprites, scene.sparks = [], []

"""What the speaker says."""

from games.kit.local.tones import Note

Sound = tuple[Note, ...]

SELECT: Sound = ((1319, 0.025),)
PAIR: Sound = ((1047, 0.04), (1319, 0.04), (1568, 0.07))
ILLEGAL: Sound = ((131, 0.07), (0, 0.02), (110, 0.12))
DEAL: Sound = ((2349, 0.008),)
UNDO: Sound = ((1175, 0.04), (880, 0.05))
LOSS: Sound = ((392, 0.2), (370, 0.2), (349, 0.2), (330, 0.5))
WIN: Sound = (
    *((hertz, 0.1) for hertz in (523, 659, 784, 1047, 784, 1047)),
    (1319, 0.3),
    *((hertz, 0.1) for hertz in (0, 587, 698, 880, 1175, 880, 1175)),
    (1397, 0.3),
    *((hertz, 0.1) for hertz in (0, 1568, 1397, 1319, 1175, 1319, 1568)),
    (2093, 0.4),
    *((hertz, 0.1) for hertz in (0, 1760, 1568, 1397, 1568, 1319, 1047, 1175, 1568, 1976)),
    *((hertz, 0.05) for hertz in (2093, 2637) * 4),
    (2093, 0.5),
)

"""Meteors: keep them off the city. Left and Right steer, Space fires, Esc leaves."""

import random
from dataclasses import dataclass

from games.kit.call import Call
from games.kit.local import Canvas, Colour, Controls, play, sprite
from hal import Machine
from retro import run

SHIP = sprite("""
    ......FF...... ......FF...... .....7BB7..... .....7BB7..... .C..777777..C.
    .7.77F77F77.7. .777777777777. 77778777787777 77..888888..77 .....E..E.....
""")
METEOR = sprite("""
    ...C..C..... ..CEC.EC.C.. ..CEECEECE.. .CE666666EC. .6666776666. 666677666866
    668666666666 666666886666 666866886666 .6666666666. ..66666866.. ....6666....
""")
THEME = "T150 O1 L8 MS A>A<A>E<A>A<G>G< F>F<F>C<E>E<G#>E<"
ZAP, HIT, CRASH = "T255 O4 L64 BAGF", "T255 O2 L32 CEG>C", "T160 O0 L16 ML FDC"
GROUND, FRAME = 190, 1 / 30


@dataclass
class Thing:
    x: float
    y: float
    speed: float = 0  # pixels a frame, downwards


def draw_city(canvas: Canvas, chance: random.Random) -> None:
    canvas.clear()
    for _ in range(50):
        canvas.plot(chance.randrange(320), chance.randrange(12, 150), chance.choice([7, 8, 15]))
    canvas.circle(270, 45, 16, Colour.WHITE, filled=True)
    canvas.circle(277, 42, 14, Colour.BLACK, filled=True)
    for x in range(0, 320, 16):
        top = GROUND - chance.randrange(10, 36)
        canvas.fill(x, top, 15, GROUND - top, Colour.BLUE)
        for y in range(top + 3, GROUND - 3, 5):
            canvas.fill(x + chance.choice([3, 9]), y, 3, 2, Colour.YELLOW)
    canvas.fill(0, GROUND, 320, 10, Colour.GREEN)
    canvas.line(0, GROUND, 319, GROUND, Colour.LIGHT_GREEN)


def play_round(pc: Machine, canvas: Canvas, controls: Controls, chance: random.Random) -> bool:
    """Until three meteors have landed. False if the player leaves."""
    draw_city(canvas, chance)
    city = canvas.pixels.copy()
    ship, lives, score, reload = Thing(153, GROUND - 10), 3, 0, 0
    meteors: list[Thing] = []
    shots: list[Thing] = []
    play(pc, THEME, repeat=True)
    while lives > 0:
        if "escape" in controls.events():
            return False
        ship.x += 4 * (controls.held("right") - controls.held("left"))
        ship.x, reload = min(max(ship.x, 0), 306), reload - 1
        if controls.held("space") and reload <= 0:
            shots.append(Thing(ship.x + 6, ship.y, -6))
            reload = 8
            play(pc, ZAP)
        if chance.random() < 0.02 + score / 20_000:
            meteors.append(Thing(chance.randrange(308), 0, chance.uniform(0.5, 1 + score / 400)))

        canvas.blit(city, 0, 0)
        for thing in shots + meteors:
            thing.y += thing.speed
        for meteor in meteors[:]:
            hits = [it for it in shots if -2 < it.x - meteor.x < 12 and abs(it.y - meteor.y) < 10]
            if hits or meteor.y > GROUND - 12:
                meteors.remove(meteor)
                shots = [shot for shot in shots if shot not in hits]
                score, lives = (score + 10, lives) if hits else (score, lives - 1)
                canvas.circle(meteor.x + 6, meteor.y + 6, 14, Colour.YELLOW, filled=True)
                play(pc, HIT if hits else CRASH)
            canvas.blit(METEOR, meteor.x, meteor.y)
        shots = [shot for shot in shots if shot.y > 8]
        for shot in shots:
            canvas.fill(shot.x, shot.y, 2, 5, Colour.LIGHT_CYAN)
        canvas.blit(SHIP, ship.x, ship.y)
        canvas.text(4, 2, f"SCORE {score}", Colour.WHITE)
        canvas.text(292, 2, "♥" * lives, Colour.LIGHT_RED)
        canvas.show()
        pc.wait(FRAME)
    return True


def main(pc: Machine) -> None:
    canvas = Canvas(pc, 0x0D)
    controls, chance = Controls(pc), random.Random(Call.of(pc).seed)
    while play_round(pc, canvas, controls, chance):
        play(pc, "")
        canvas.text(88, 70, "GAME OVER", Colour.LIGHT_RED, scale=2)
        canvas.text(44, 96, "Enter plays again, Esc leaves", Colour.WHITE)
        canvas.show()
        while not (keys := {"enter", "escape"}.intersection(controls.events())):
            pc.wait(1, or_input=True)
        if "escape" in keys:
            return


if __name__ == "__main__":
    run(main, title="Meteors")

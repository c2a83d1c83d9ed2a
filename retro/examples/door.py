import random

from games.kit.door import Colour, Door
from hal import Machine
from retro import run


def main(pc: Machine) -> None:
    """Guess the number: a whole BBS door, with drop files, time limits and carrier watch."""
    with Door(pc) as door:
        secret = random.Random(door.call.seed).randint(1, 100)
        door.clear()
        door.colour(Colour.YELLOW)
        door.write(f"Hello, {door.call.name or 'stranger'}. I have a number from 1 to 100.\n")
        door.colour(Colour.GREY)
        while True:
            door.write("Your guess? ")
            guess = door.read_line(limit=3)
            if guess.isdecimal() and int(guess) == secret:
                break
            if guess.isdecimal():
                door.write("Higher.\n" if int(guess) < secret else "Lower.\n")
        door.write("That is it!\n")
        door.pause()


run(main, title="Guess", fossil=True)

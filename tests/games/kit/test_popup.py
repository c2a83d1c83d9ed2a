import pytest

from games.kit.door import Colour, pop_up
from tests.games.kit.caller import XTERM, click, terminal
from tests.games.kit.test_door import call


def shop(door):
    door.clear()
    for colour in (Colour.YELLOW, Colour.LIGHT_RED) * 3:
        door.colour(colour, Colour.GREEN)
        door.write("The town square ♥ ▒▒▒ is busy today.\n")
    door.write("> ")
    door.read_key()
    choice = pop_up(door, "Shop", ["Sword", "Shield", "Ale"], column=2, row=1)
    door.read_key()
    return choice


@pytest.mark.parametrize(
    ("keys", "choice"),
    [("\r", 0), ("\x1b[B\r", 1), ("\x1b[A ", 2), ("92", 1), (click(5, 8), 2), ("\x1b", None)],
)
def test_a_choice_is_made_by_arrows_number_or_click(keys, choice):
    assert call(shop, " ", keys, " ", kind=XTERM).result == choice


def test_the_screen_and_the_cursor_come_back():
    caller = call(shop, " ", "1", " ")
    before, during, after = map(terminal, caller.moments)

    assert during.display[2].startswith("Th║ 1  Sword  ║ ♥")
    assert after.buffer == before.buffer
    assert (after.cursor.x, after.cursor.y) == (before.cursor.x, before.cursor.y)


def test_a_caller_without_ansi_gets_a_numbered_list():
    caller = call(shop, " ", "3", " ", ansi=False)

    assert caller.result == 2
    assert "Shop\r\n 1  Sword\r\n 2  Shield\r\n 3  Ale\r\nWhich (Esc for none)? 3" in caller.text

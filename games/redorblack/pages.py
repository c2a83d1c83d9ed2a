"""The screens away from the table: the title, the help and the goodbye."""

from collections.abc import Callable
from functools import partial

from games.kit.ansi import ROWS
from games.kit.door import Colour, Door, display
from games.kit.names import MAX_NAME_LENGTH
from games.redorblack import controls
from games.redorblack.bulletins import Line, winners_lines
from games.redorblack.support import read_installed
from games.redorblack.tournament import House, Player, Scores

_PAGE_LINES = ROWS - 3
_BLANK = (Colour.GREY, "")
_GOODBYE_SECONDS = 3.0


def show_title(door: Door, art: bytes, scores: Scores) -> None:
    door.clear()
    door.show(art)
    write(door, [_BLANK, *winners_lines(scores), _BLANK])


def ask_name(door: Door) -> str:
    """Only the window offers the last name, because on a line it would be somebody else's."""
    from games.redorblack import last_name  # A door under a BBS never asks.

    call, name = door.call, ""
    last = last_name.recall(call.data) if call.at_console else ""
    while not name:
        door.colour(Colour.LIGHT_CYAN)
        door.write(f"  {f'Name (Enter for {last})' if last else 'What is your name'}? ")
        door.colour(Colour.WHITE)
        if last:
            controls.offer(door, [it._replace(keys="\r") for it in controls.ANYWHERE])
        name = door.read_line(MAX_NAME_LENGTH).strip() or last
    if call.at_console and name != last:
        last_name.remember(call.data, name)
    return name


def pause(door: Door) -> None:
    controls.offer(door, controls.ANYWHERE)
    door.colour(Colour.LIGHT_CYAN)
    door.pause("  Press any key to go on.")


def turn_to(door: Door, draw: Callable[[], object]) -> None:
    """Show a page until a key is pressed."""
    draw()
    with controls.repainting(door, draw):
        pause(door)


def show_help(door: Door, content: bytes, house: House) -> None:
    text = display.prepare(content, ansi=door.call.ansi).decode("cp437").rstrip("\r\n")
    lines = [*text.split("\r\n"), "", *_terms(house)]
    for start in range(0, len(lines), _PAGE_LINES):
        turn_to(door, partial(_show_help_page, door, lines[start : start + _PAGE_LINES]))


def _show_help_page(door: Door, lines: list[str]) -> None:
    door.clear()
    write(door, [(Colour.YELLOW if line.isupper() else Colour.GREY, line) for line in lines])
    door.write("\n")


def say_goodbye(door: Door, player: Player, place: int | None) -> None:
    door.clear()
    if door.call.ansi:
        door.show(read_installed("GOODBYE.ANS") + b"\r\n")
    lines = [(Colour.WHITE, f"  Au revoir! You leave with ${player.bankroll:,}.")]
    if place:
        standing = "You lead" if place == 1 else f"You are number {place:,} in"
        lines.append((Colour.YELLOW, f"  {standing} {player.day:%B}'s tournament."))
    write(door, lines)
    if door.call.at_console:
        door.wait(_GOODBYE_SECONDS)


def _terms(house: House) -> list[str]:
    """These depend on the sysop's switches, so they cannot be in ROB.HLP."""
    odds = "even money" if house.casino_odds else "2 to 1, or 3 to 1 if the winning row makes 31"
    return [
        f"  At this table a win pays {odds}.",
        f"  Turns a day: {house.turns}.  Make-up days a day: {house.make_up_days}.  "
        f"Highest bet: ${house.highest_bet:,}.",
    ]


def write(door: Door, lines: list[Line]) -> None:
    for colour, text in lines:
        door.colour(colour)
        door.write(text + "\n")

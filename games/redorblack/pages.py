"""The screens away from the table: the title, the help and the goodbye."""

from collections.abc import Iterable, Sequence
from functools import partial

from games.kit.ansi import ROWS
from games.kit.door import Colour, Door, Hotspot, Stroke, display
from games.kit.names import MAX_NAME_LENGTH
from games.redorblack import controls, last_name
from games.redorblack.bulletins import Line, winners_lines
from games.redorblack.support import ENCODING, read_installed, show_installed
from games.redorblack.tournament import House, Player, Scores

_PAGE_LINES = ROWS - 3
_HELP_PAGES = ("HELP1.ANS", "HELP2.ANS")  # As many as ROB.HLP has, so that old journals replay.
_TERMS_ROW = 20
_BLANK = (Colour.GREY, "")


def show_title(door: Door, art: bytes, scores: Scores) -> None:
    door.clear()
    door.show(art, ENCODING)
    write(door, [_BLANK, *winners_lines(scores), _BLANK])


def ask_name(door: Door) -> str:
    """Only the window offers the last name, because on a line it would be somebody else's."""
    call, name = door.call, ""
    last = last_name.recall(call.data) if call.at_console else ""
    while not name:
        door.colour(Colour.LIGHT_CYAN)
        door.write(f"  {f'Name (Enter for {last})' if last else 'What is your name'}? ")
        door.colour(Colour.WHITE)
        if last:
            controls.offer(door, [controls.ANYWHERE._replace(keys="\r")])
        name = door.read_line(MAX_NAME_LENGTH).strip() or last
    if call.at_console and name != last:
        last_name.remember(call.data, name)
    return name


def pause(door: Door, buttons: Sequence[Hotspot] = (), once: str = "") -> str:
    """Return the key. `once` is as for `controls.read_key`."""
    controls.offer(door, [*buttons, controls.ANYWHERE])
    door.colour(Colour.LIGHT_CYAN)
    door.write("  Press any key to go on.")
    key = controls.read_key(door, once)
    door.write("\r" if door.call.ansi else "\n")
    door.clear_line()
    return key


def show_help(door: Door, sysops_help: bytes | None, house: House) -> None:
    if sysops_help is None and door.call.ansi:
        pages = [partial(_show_drawn_help, door, name, house) for name in _HELP_PAGES]
    else:
        content = read_installed("ROB.HLP") if sysops_help is None else sysops_help
        text = display.prepare(content, ansi=door.call.ansi, encoding=ENCODING).decode(ENCODING)
        lines = [*text.rstrip("\r\n").split("\r\n"), "", *_terms(house)]
        pages = [
            partial(_show_help_page, door, lines[start : start + _PAGE_LINES])
            for start in range(0, len(lines), _PAGE_LINES)
        ]
    for draw in pages:
        draw()
        with controls.repainting(door, draw):
            pause(door, once="H")


def _show_drawn_help(door: Door, name: str, house: House) -> None:
    door.clear()
    show_installed(door, name)
    terms = enumerate(_terms(house), _TERMS_ROW)
    door.paint([Stroke.at(0, row, text, Colour.YELLOW, Colour.RED) for row, text in terms])
    door.move_to(0, ROWS - 1)


def _show_help_page(door: Door, lines: list[str]) -> None:
    door.clear()
    write(door, [(Colour.YELLOW if line.isupper() else Colour.GREY, line) for line in lines])
    door.write("\n")


def say_goodbye(door: Door, player: Player, place: int | None) -> None:
    door.clear()
    if door.call.ansi:
        show_installed(door, "GOODBYE.ANS")
        door.write("\n")
    lines = [(Colour.WHITE, f"  Au revoir! You leave with ${player.bankroll:,}.")]
    if place:
        standing = "You lead" if place == 1 else f"You are number {place:,} in"
        lines.append((Colour.YELLOW, f"  {standing} {player.day:%B}'s tournament."))
    write(door, lines)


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


def write_plain(door: Door, lines: Iterable[str]) -> None:
    write(door, [(Colour.GREY, text) for text in lines])

"""The screens away from the table: the title, the help and the scores."""

from games.kit.ansi import ROWS
from games.kit.door import Colour, Door, display
from games.kit.names import MAX_NAME_LENGTH
from games.redorblack.bulletins import Line, score_lines, standing_text, winners_lines
from games.redorblack.tournament import House, Player, Scores, Standing

_PAGE_LINES = ROWS - 3
_BLANK = (Colour.GREY, "")


def show_title(door: Door, art: bytes, scores: Scores) -> None:
    door.clear()
    door.show(art)
    _write(door, [_BLANK, *winners_lines(scores)])


def ask_name(door: Door) -> str:
    name = ""
    while not name:
        door.colour(Colour.LIGHT_CYAN)
        door.write("  What is your name? ")
        door.colour(Colour.WHITE)
        name = door.read_line(MAX_NAME_LENGTH).strip()
    return name


def pause(door: Door) -> None:
    door.write("\n")
    door.colour(Colour.LIGHT_CYAN)
    door.pause("  Press any key to go on.")


def show_help(door: Door, content: bytes, house: House) -> None:
    text = display.prepare(content, ansi=door.call.ansi).decode("cp437").rstrip("\r\n")
    lines = [*text.split("\r\n"), "", *_terms(house)]
    for start in range(0, len(lines), _PAGE_LINES):
        door.clear()
        page = lines[start : start + _PAGE_LINES]
        _write(door, [(Colour.YELLOW if line.isupper() else Colour.GREY, line) for line in page])
        pause(door)


def show_scores(door: Door, scores: Scores, player: Player, place: int | None) -> None:
    door.clear()
    lines = [_BLANK, *score_lines(scores, "─" if door.call.ansi else "-")]
    if place:
        own = standing_text(place, Standing(player.name, player.bankroll, player.coups))
        lines += [_BLANK, (Colour.LIGHT_CYAN, "  Your place"), (Colour.LIGHT_GREEN, own)]
    _write(door, lines)
    pause(door)


def _terms(house: House) -> list[str]:
    """These depend on the sysop's switches, so they cannot be in ROB.HLP."""
    odds = "even money" if house.casino_odds else "2 to 1, or 3 to 1 if the winning row makes 31"
    return [
        f"  At this table a win pays {odds}.",
        f"  Turns a day: {house.turns}.  Make-up days a day: {house.make_up_days}.  "
        f"Highest bet: ${house.highest_bet:,}.",
    ]


def _write(door: Door, lines: list[Line]) -> None:
    for colour, text in lines:
        door.colour(colour)
        door.write(text + "\n")

"""The standings page. The caller is marked in the top ten, or else added below it."""

from games.kit.ansi import COLUMNS
from games.kit.door import Colour, Door, Stroke
from games.redorblack import pages
from games.redorblack.bulletins import score_lines, standing_text
from games.redorblack.support import show_installed
from games.redorblack.tournament import Player, Scores, Standing

_FIRST_ROW, _WINNERS_ROW, _WINNERS_LEFT = 5, 18, 18
_MEDALS = {1: Colour.YELLOW, 2: Colour.WHITE, 3: Colour.BROWN}
_SHORTEST_NAMES = 12


def show(door: Door, scores: Scores, player: Player, place: int | None) -> None:
    ranked = dict(enumerate(scores.standings, start=1))
    if place:
        ranked.setdefault(place, Standing(player.name, player.bankroll, player.coups))
    if not door.call.ansi:
        return _show_as_text(door, scores, ranked, place)
    show_installed(door, "STANDING.ANS")
    door.paint([Stroke(2, 64, f"{scores.day:%B %Y}".rjust(15), Colour.WHITE)])
    if ranked:
        _show_places(door, ranked, place)
    else:
        door.paint([Stroke(10, 24, "Nobody has played yet this month.", Colour.GREY)])
    _show_winners(door, scores)


def _show_places(door: Door, ranked: dict[int, Standing], own: int | None) -> None:
    """Each bankroll has a bar, in whatever room the longest name and the largest sum leave."""
    names = max(_SHORTEST_NAMES, *(len(it.name) for it in ranked.values()))
    best = max(1, *(it.score for it in ranked.values()))
    sums, coups = len(f"${best:,}"), len(f"{max(it.coups for it in ranked.values()):,}")
    for index, (place, it) in enumerate(ranked.items()):
        row = _FIRST_ROW + index + (place > index + 1)
        ink, paper = _MEDALS.get(place, Colour.GREY), Colour.BLACK
        bar_ink = _MEDALS.get(place, Colour.GREEN)
        if place == own:
            ink, paper = Colour.WHITE, Colour.BLUE
        left = f"{place:>5}. {it.name:<{names}} {f'${it.score:,}':>{sums}} "
        right = f" {it.coups:>{coups},} coup{'s' if it.coups != 1 else ' '} "
        room = max(0, COLUMNS - 2 - len(left) - len(right))
        bar = "■" * -(-room * it.score // best)
        door.paint([Stroke(row, 2, left, ink, paper)])
        door.paint([Stroke(row, 2 + len(left), bar.ljust(room), bar_ink, paper)])
        column = 2 + len(left) + room
        door.paint([Stroke(row, column, right[: COLUMNS + 1 - column], Colour.GREY, paper)])


def _show_winners(door: Door, scores: Scores) -> None:
    lines = [(Colour.YELLOW, "There are no winners from last month.")]
    if scores.winners:
        lines = [(Colour.YELLOW, f"Winners of {scores.winners_month:%B %Y}")]
        names = max(_SHORTEST_NAMES, *(len(it.name) for it in scores.winners))
        sums = len(f"${scores.winners[0].score:,}")
        for place, it in enumerate(scores.winners, start=1):
            text = f"{place}. {it.name:<{names}} {f'${it.score:,}':>{sums}}"
            lines.append((Colour.WHITE if place == 1 else Colour.BLACK, text))
    else:
        lines.append((Colour.BLACK, f"The cup goes to the highest bankroll of {scores.day:%B}."))
    for row, (ink, text) in enumerate(lines, start=_WINNERS_ROW + (not scores.winners)):
        door.paint([Stroke(row, _WINNERS_LEFT, text, ink, Colour.GREEN)])


def _show_as_text(door: Door, scores: Scores, ranked: dict[int, Standing], own: int | None) -> None:
    lines = [text for _, text in score_lines(scores, "-")]
    if own:
        at = 2 + min(own - 1, len(scores.standings))  # after the heading and its rule
        is_listed = own <= len(scores.standings)
        lines[at : at + is_listed] = [">" + standing_text(own, ranked[own])[1:]]
    pages.write_plain(door, lines)

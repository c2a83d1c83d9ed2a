"""The menu in text mode. Its ornament can be left out, for plain ASCII or a slow line."""

from games.kit.ansi import COLUMNS
from games.kit.local import Box, Colour, TextScreen
from games.kit.local.textscreen import DOUBLE, SINGLE
from games.launcher.layout import FOOT_ROW, SIGN, SUBTITLE_ROW, Entry
from games.launcher.letters import in_blocks

_LETTER_INKS = (Colour.WHITE, Colour.YELLOW, Colour.YELLOW)
_CURTAIN, _TIE_ROW = " ░ ▒", 14
_SUITS = ("♠", Colour.BLACK), ("♥", Colour.RED), ("♣", Colour.BLACK), ("♦", Colour.RED)


def foyer(heading: str, subtitle: str, is_ornate: bool, screen: TextScreen) -> None:
    heading = heading[: SIGN.width - 4]
    if not is_ornate:
        screen.frame(Box(SIGN.column, 3, SIGN.width, 4), Colour.GREY, Colour.BLACK, DOUBLE)
        for row, text in enumerate((heading, subtitle), 4):
            screen.text(SIGN.centred(text), row, text, Colour.GREY)
        return
    _curtains(screen)
    screen.fill(SIGN, Colour.RED)
    bulbs = " ".join("■" * (SIGN.width // 2 - 1))
    for row in (SIGN.row, SIGN.row + SIGN.height - 1):
        screen.text(SIGN.column + 2, row, bulbs, Colour.YELLOW)
    spaced = " ".join(heading) if 2 * len(heading) < SIGN.width - 4 else heading
    lines = in_blocks(heading, SIGN.width - 4) or ["", spaced, "─" * len(spaced)]
    for row, (line, ink) in enumerate(zip(lines, _LETTER_INKS, strict=True), SIGN.row + 1):
        screen.text(SIGN.centred(line), row, line, ink)
    subtitle = f"♠ ♥  {subtitle}  ♦ ♣"
    screen.text(SIGN.centred(subtitle), SUBTITLE_ROW, subtitle, Colour.LIGHT_CYAN)


def _curtains(screen: TextScreen) -> None:
    """They are narrowest where a gold cord ties them back."""
    for row in range(FOOT_ROW + 2):
        width = min(len(_CURTAIN), 2 + (abs(row - _TIE_ROW) + 1) // 4)
        cloth, ink = ("▄▄", Colour.YELLOW) if row == _TIE_ROW else (_CURTAIN[:width], Colour.BLACK)
        screen.text(1, row, cloth, ink, Colour.RED)
        screen.text(COLUMNS - width, row, cloth[::-1], ink, Colour.RED)


def entry(entry: Entry, is_lit: bool, is_ornate: bool, screen: TextScreen) -> None:
    box, (left, row) = entry.box, entry.title_at
    paper = Colour.BLUE if is_lit and is_ornate else Colour.BLACK
    if entry.is_tall and is_ornate:
        edge, lines = (Colour.YELLOW, DOUBLE) if is_lit else (Colour.BROWN, SINGLE)
        screen.frame(box, edge, paper, lines)
        _card(screen, Box(box.column + 4, box.row + 1, 7, box.height - 2), entry.number)
    else:
        screen.fill(box, paper)
        screen.text(left - 5, row, f"{entry.number:>3}", Colour.YELLOW)
    screen.text(box.column + 1 + entry.is_tall, row, "»" * is_lit, Colour.YELLOW)
    screen.text(left, row, entry.title, Colour.WHITE)
    for down, line in enumerate(entry.summary):
        screen.text(
            entry.summary_at[0],
            entry.summary_at[1] + down,
            line,
            Colour.LIGHT_CYAN if is_lit and is_ornate else Colour.CYAN,
        )


def _card(screen: TextScreen, box: Box, number: int) -> None:
    """Its rank is the key to press."""
    suit, ink = _SUITS[(number - 1) % len(_SUITS)]
    screen.fill(box, Colour.GREY)
    screen.text(box.column + 1, box.row, f"{number}{suit}", ink)
    screen.text(box.column + box.width - 3, box.row + box.height - 1, f"{suit}{number}", ink)
    pips = " ".join(suit * number)
    screen.text(box.centred(pips), box.row + box.height // 2 - 1 + box.height % 2, pips, ink)

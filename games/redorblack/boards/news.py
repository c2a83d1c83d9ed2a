"""The casino's newspaper: today's and yesterday's news, the leader, and who else is playing."""

from games.kit.door import Colour, Door, Stroke, Visitor
from games.redorblack import pages, words
from games.redorblack.bulletins import headline_text, news_lines
from games.redorblack.support import show_installed
from games.redorblack.tournament import Event, Headline, Scores

_PAPER = Colour.GREY
_LEFT, _TEXT_LEFT, _WIDTH = 2, 16, 75
_DATE_ROW, _TODAY_ROW, _YESTERDAY_ROW, _FOOT_ROW = 5, 7, 14, 19
_YESTERDAYS_LINES = 4
_LABELS = {
    Event.BIGGEST_WIN: Colour.GREEN,
    Event.LEAD: Colour.BLUE,
    Event.FALL: Colour.MAGENTA,
    Event.BUST: Colour.RED,
}


def show(door: Door, scores: Scores, yesterdays: list[Headline], others: list[Visitor]) -> None:
    yesterdays = yesterdays[:_YESTERDAYS_LINES]
    company = words.company(others) or "Nobody else is at the table."
    if not door.call.ansi:
        lines = [text for _, text in news_lines(scores, "-")]
        lines += ["", "  Yesterday", *map(headline_text, yesterdays)] * bool(yesterdays)
        return pages.write_plain(door, [*lines, "", f"  {company}"])
    show_installed(door, "NEWS.ANS")
    today = f" {scores.day:%A} {words.long_date(scores.day)} "
    door.paint(
        [
            Stroke.at(_LEFT + (_WIDTH - len(today)) // 2, _DATE_ROW, today, Colour.RED, _PAPER),
            *_column(scores.news, _TODAY_ROW, words.NO_NEWS),
            *_saying(scores),
            *_column(yesterdays, _YESTERDAY_ROW, "It was a quiet day."),
            Stroke.at(_LEFT, _FOOT_ROW, words.leader(scores)[:_WIDTH], Colour.BLACK, _PAPER),
            Stroke.at(_LEFT, _FOOT_ROW + 1, company[:_WIDTH], Colour.BLUE, _PAPER),
        ]
    )


def _saying(scores: Scores) -> list[Stroke]:
    row, saying = _YESTERDAY_ROW - 2, f'"{words.SAYINGS[scores.day.weekday()]}"'
    has_room = _TODAY_ROW + len(scores.news) < row
    return [Stroke.at(_LEFT, row, saying.center(_WIDTH), Colour.BLUE, _PAPER)] * has_room


def _column(headlines: list[Headline], top: int, if_none: str) -> list[Stroke]:
    strokes = [] if headlines else [Stroke.at(_LEFT, top, if_none, Colour.BLACK, _PAPER)]
    for row, it in enumerate(headlines, top):
        label, story = f" {words.EVENTS[it.event].upper():<12}", words.story(it)
        strokes += [
            Stroke.at(_LEFT, row, label, Colour.WHITE, _LABELS[it.event]),
            Stroke.at(
                _TEXT_LEFT, row, story[: _LEFT + _WIDTH + 1 - _TEXT_LEFT], Colour.BLACK, _PAPER
            ),
        ]
    return strokes

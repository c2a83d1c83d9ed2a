"""The scores and the news as text: for a caller, for `retro scores`, and for a BBS to show."""

import os
from collections.abc import Iterable
from pathlib import Path

from games.kit import ansi
from games.kit.ansi import Colour
from games.kit.door import display
from games.kit.sharing import follow_folder
from games.redorblack import words
from games.redorblack.tournament import Event, Headline, Scores, Standing

BULLETIN_PLACES = 10
_WIDTH = 70
_MEDALS = (Colour.YELLOW, Colour.WHITE, Colour.BROWN)
_NEWS_INKS = {Event.BIGGEST_WIN: Colour.LIGHT_GREEN, Event.LEAD: Colour.YELLOW}

Line = tuple[Colour, str]


def winners_lines(scores: Scores) -> list[Line]:
    if not scores.winners:
        return [(Colour.GREY, "  There are no winners from last month.")]
    heading = f"  Winners of {scores.winners_month:%B %Y}"
    return [(Colour.LIGHT_CYAN, heading), *_ranked(scores.winners)]


def score_lines(scores: Scores, rule: str = "─") -> list[Line]:
    ruled = (Colour.GREEN, "  " + rule * _WIDTH)
    return [
        (Colour.LIGHT_RED, f"  Red Or Black: the standings for {scores.day:%B %Y}"),
        ruled,
        *(_ranked(scores.standings) or [(Colour.GREY, "  Nobody has played yet this month.")]),
        ruled,
        *winners_lines(scores),
    ]


def standing_text(place: int, standing: Standing) -> str:
    name, score, coups = standing
    return f"{place:>5}. {name:<30} {f'${score:,}':>19} {coups:>8,} coup{'s' * (coups != 1)}"


def news_lines(scores: Scores, rule: str = "─") -> list[Line]:
    ruled = (Colour.GREEN, "  " + rule * _WIDTH)
    news = [(_NEWS_INKS.get(it.event, Colour.GREY), headline_text(it)) for it in scores.news]
    return [
        (Colour.LIGHT_RED, f"  Red Or Black: the news of {words.long_date(scores.day)}"),
        ruled,
        *(news or [(Colour.GREY, f"  {words.NO_NEWS}")]),
        ruled,
        (Colour.LIGHT_CYAN, f"  {words.leader(scores)}"),
    ]


def headline_text(headline: Headline) -> str:
    return f"  {words.EVENTS[headline.event] + ':':<13}{words.story(headline)}"


def publish(folder: Path, scores: Scores) -> None:
    """Bring the files up to date. Only one node at a time may do this."""
    files = {
        "ROB.DTE": f"{scores.day.isoformat()}\r\n".encode(),
        "ROB.HSC": _plain(winners_lines(scores)),
        "ROBSCORE.ASC": _plain(score_lines(scores, rule="-")),
        "ROBSCORE.ANS": display.bulletin(score_lines(scores)),
        "ROBNEWS.ASC": _plain(news_lines(scores, rule="-")),
        "ROBNEWS.ANS": display.bulletin(news_lines(scores)),
    }
    for name, content in files.items():
        _replace(folder / name, content)


def _ranked(standings: list[Standing]) -> list[Line]:
    return [
        (_MEDALS[index] if index < len(_MEDALS) else Colour.GREY, standing_text(index + 1, each))
        for index, each in enumerate(standings)
    ]


def _plain(lines: Iterable[Line]) -> bytes:
    return b"".join(ansi.encode(text) + b"\r\n" for _, text in lines)


def _replace(path: Path, content: bytes) -> None:
    """Write the file in one step, because the BBS may be reading it."""
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return
    draft = path.with_name("ROB.TMP")
    try:
        draft.unlink(missing_ok=True)  # A killed node of another system user may have left it.
        draft.write_bytes(content)
        follow_folder(draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)

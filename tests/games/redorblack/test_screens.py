"""What goes down the line, and how it looks on an 80x24 terminal."""

import re
from itertools import pairwise

import pytest

from games.kit.cards import PACK
from games.kit.limits import LimitReached
from games.redorblack.faces import full_face
from games.redorblack.tournament import House
from tests.games.kit.caller import shown, terminal
from tests.games.redorblack.coups import BLACK_BY_32, LONGEST_ROW, account, coup, win

# Every screen and prompt: a coup, a bad wager, a make-up day, the delay, help and scores.
TOUR = [" ", "P", "x\r", "1\r", "C", "P", "Y", "1\r", "I", "D", "5\r", "50\r", *"H  S Q"]
COMMON_SUBSET = rb"\x1b\[(?:\d+;\d+H|\d+C|K|2J\x1b\[H|0(?:;1)?(?:;3[0-7])?(?:;4[0-7])?m)"


@pytest.fixture
def tour(call, store):
    """The widest names and sums that there can be."""
    for day in ("1991-08-01", "1991-09-01"):
        for letter in "ABCDEFGHIJK":
            win(account(store, letter * 30, day), 1)
        with store.transaction() as db:
            db.execute("UPDATE months SET bankroll = 55000000000000, coups = 17000")
    terms = {"user": "K" * 30, "day": "1991-09-20", "house": House(turns=1, max_bet=10**30)}
    return lambda **more: call(*TOUR, **terms, **more)


@pytest.mark.parametrize("minutes", [None, 1440, 32767])
def test_no_screen_reaches_column_80_or_scrolls(tour, minutes):
    caller = tour(minutes=minutes)
    screen = terminal(caller.received)

    assert caller.ended_by is None
    assert (screen.widest, screen.scrolled) == (79, 0)


@pytest.mark.parametrize("minutes", [1440, 32767])
def test_the_status_line_stays_whole(call, minutes):
    for screen in call(" ", "P100\r", "R", minutes=minutes).screens[1:]:
        assert re.fullmatch(rf" Ann +{minutes} minutes left", screen.split("\n")[23])


def test_only_the_common_subset_of_ansi_is_sent(tour):
    rest = re.sub(COMMON_SUBSET + b"|\r\n", b"", tour(minutes=60).received)

    assert not re.search(rb"[\x00-\x02\x07-\x0c\x0e-\x1f\x7f\xff]", rest)
    assert b"\xc4\xc4" in rest


def test_the_transcript_is_plain_ascii_within_79_columns(tour):
    sent = tour(ansi=False, minutes=32767).received

    assert re.fullmatch(rb"(?:[ -~]{0,79}\r\n)+", sent)
    assert b"Minutes left 32767" in sent


def test_black_is_dealt_first_and_above_red_each_card_with_the_total_so_far(call, stack):
    stack(BLACK_BY_32)

    caller = call(" P1\rR")

    rows = [row[16:].split() for row in caller.screens[-1].split("\n")]
    assert (rows[4], rows[9]) == (["K♠", "Q♥", "J♦", "2♣"], ["10", "20", "30", "32"])
    assert (rows[11], rows[16]) == (["K♥", "Q♠", "J♣", "9♦"], ["10", "20", "30", "39"])
    assert caller.received.index(b"2\x05") < caller.received.index(b"K\x03")
    top_row = terminal(caller.received).buffer[4]
    assert [top_row[column].fg for column in (17, 25)] == ["black", "red"]


def test_the_transcript_gives_each_card_with_the_total_so_far(call, stack):
    stack(BLACK_BY_32)

    words = " ".join(call(" P1\rR", ansi=False).text.split())

    assert "Black [KS] 10 [QH] 20 [JD] 30 [2C] 32 Red [KH] 10 [QS] 20 [JC] 30 [9D] 39" in words


def row_of(count):
    """As many tens as can be among `count` cards, since a ten's index is the widest."""
    tens, rest = divmod(31 - count, 9)
    values = ([10] * tens + [rest + 1] + [1] * count)[: count - 1]
    return " ".join("AH" if value == 1 else f"{value}S" for value in [*values, 10])


@pytest.mark.parametrize("row", [*map(row_of, range(4, 28)), LONGEST_ROW], ids=range(4, 29))
def test_rows_of_every_length_fit_up_to_the_longest(call, stack, row):
    dealt = coup(row, "KS KS KS AS")
    stack(dealt)

    screen = terminal(call(" P1\rR").received)

    indices = (re.findall(r"10|[2-9AJQK]", line[16:]) for line in screen.display[4:9])
    assert next(filter(None, indices)) == [card.index_text for card in dealt.black]
    assert screen.widest <= 79


def test_the_longest_row_wraps_in_the_transcript(call, stack):
    stack(coup(LONGEST_ROW, "KS KS KS 2S"))

    text = call(" P1\rR", ansi=False).text

    assert len(re.findall(r"\[\w+\]", text)) == 28 + 4
    assert max(map(len, text.split("\r\n"))) <= 79


def test_a_coup_leaves_nothing_of_the_one_before(call, stack):
    stack(coup(LONGEST_ROW, "2S " * 7 + "KS KS"))
    after_long = call(" P1\rR", lambda: stack(BLACK_BY_32), "P1\rR").screens[-1]

    alone = call(" P1\rR", user="Bob").screens[-1]

    assert after_long.split("\n")[:18] == alone.split("\n")[:18]


def test_each_number_card_has_as_many_pips_as_its_index():
    for card in PACK:
        if 2 <= card.rank <= 10:
            assert "".join(full_face(card)[1:-1]).count(card.symbol) == card.rank


def test_a_coup_is_under_2000_bytes_from_menu_to_menu(call):
    caller = call(" ", *["P10\rC "] * 99, house=House(turns=99), patience=0.1, minutes=60)

    sizes = [len(after) - len(before) for before, after in pairwise(caller.moments[1:])]
    assert len(sizes) == 99
    assert 1000 < min(sizes) <= max(sizes) < 2000


@pytest.mark.parametrize("ansi", [True, False])
def test_the_caller_is_warned_and_shown_out_when_time_is_up(call, ansi):
    caller = call(" P", 65, 600, minutes=3, ansi=ansi)

    assert "nearly up" in caller.screens[2]
    assert "Your time is up." in shown(caller.received)
    assert isinstance(caller.ended_by, LimitReached)


def test_a_slow_deal_is_not_the_callers_idleness(call):
    caller = call(" D1500\rP1\rR", "Q", idle_seconds=8)

    assert caller.ended_by is None
    assert "Are you there" not in caller.text

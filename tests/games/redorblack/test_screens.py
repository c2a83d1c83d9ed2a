"""What goes down the line, and how it looks on an 80x24 terminal."""

import re

import pytest

from games.kit.cards import PACK
from games.kit.limits import LimitReached
from games.redorblack.faces import full_face
from games.redorblack.tournament import House
from tests.games.kit.caller import shown, terminal
from tests.games.redorblack.coups import BLACK_BY_32, LONGEST_ROW, REFAIT, account, coup, tie, win

# Every screen and prompt: a coup, a bad wager, a make-up day, the delay, help, scores, practice.
TOUR = [
    " ",
    "P",
    "0\r",
    "1\r",
    "C",
    "P",
    "Y",
    "1\r",
    "I",
    "D",
    "5\r",
    "50\r",
    *"H  STYF T",
    "P1\r",
    *"RTQ",
]
COLOUR = rb"(?:[01]|[34][0-7])"
COMMON_SUBSET = rb"\x1b\[(?:\d+;\d+H|\d*C|K|2J\x1b\[H|%s(?:;%s)*m)" % (COLOUR, COLOUR)


@pytest.fixture
def tour(call, store):
    """The widest names and sums that there can be."""
    for day in ("1991-08-01", "1991-09-01"):
        for letter in "ABCDEFGHIJK":
            win(account(store, letter * 30, day), 1)
        with store.transaction() as db:
            db.execute("UPDATE months SET bankroll = 55000000000000, coups = 17000")
            db.execute("UPDATE months SET peak = bankroll, wins = coups, best_win = 2999999997")
            db.execute("UPDATE coups SET gain = 2999999997, bankroll = 55000000000000")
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

    rows = [row[16:48].split() for row in caller.screens[-1].split("\n")]
    assert rows[2] == ["K♠", "Q♥", "J♦", "2♣"]
    assert (rows[9], rows[14]) == (["K♥", "Q♠", "J♣", "9♦"], ["10", "20", "30", "39"])
    before_red = caller.received[: caller.received.index(b"K\x03")]
    assert shown(before_red).split("\n")[7][16:].split() == ["10", "20", "30", "32"]
    top_row = terminal(caller.received).buffer[2]
    assert [top_row[column].fg for column in (17, 25)] == ["black", "red"]


@pytest.mark.parametrize(
    ("dealt", "lit"),
    [(BLACK_BY_32, [7]), (coup("KH QS JC 9D", "KS QH JD 2C"), [14]), (REFAIT, [7, 14])],
)
def test_the_winning_row_is_lit_and_both_after_a_refait(call, stack, dealt, lit):
    stack(dealt)

    screen = terminal(call(" P1\rR").received)

    assert [row for row in range(1, 15) if screen.buffer[row][70].bg != "green"] == lit
    assert [row for row in range(15) if re.search("WINS WITH 32|»", screen.display[row])] == lit


def test_the_stake_lies_on_the_chosen_field_and_on_no_other(call, stack):
    stack(REFAIT)
    names = "RED", "BLACK", "COULEUR", "INVERSE"

    for name, screen in zip(
        names, call(" ", *(f"P25\r{it[0]} " for it in names)).screens[2:], strict=True
    ):
        captions, _, chips = screen.split("\n")[15:18]
        assert chips.count("$") == 1
        assert abs(chips.index("$25") - captions.index(name)) <= 2


@pytest.mark.parametrize("ansi", [True, False])
def test_the_last_coups_are_kept_from_call_to_call(call, stack, store, ansi):
    tie(account(store))
    stack(BLACK_BY_32)

    assert re.search("Last coups:? +=35 B32", call(" P1\rR", ansi=ansi).screens[-1])


def test_a_full_strip_drops_the_oldest_coups(call, stack, store):
    tie(account(store, turns=99), 10)
    stack(BLACK_BY_32)

    screen = call(" P1\rR", house=House(turns=99)).screens[-1]

    assert re.findall(r"[=RB]\d\d", screen.split("\n")[0]) == ["=35"] * 4 + ["B32"]


def test_a_table_drawn_for_the_first_release_keeps_its_art_and_its_places(call, stack, data):
    """That release's manual: cards from column 17 on rows 5-10 and 12-17, figures on row 19."""
    free = {*range(5, 11), *range(12, 18)}
    art = ["%" * (16 if row in free else 79) for row in range(1, 19)] + ["", "%" * 79]
    (data / "ROB.ANS").write_text("\n".join(art))
    stack(BLACK_BY_32)

    rows = call(" P100\rBA").screens[-1].split("\n")

    assert [row[: len(kept)] for row, kept in zip(rows, art, strict=False)] == art
    assert (rows[4][17:19], rows[11][17:19]) == ("K♠", "K♥")
    assert "BLACK WINS" in rows[9] and "Bankroll $1,400" in rows[18]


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

    indices = (re.findall(r"10|[2-9AJQK]", line[16:]) for line in screen.display[2:7])
    assert next(filter(None, indices)) == [card.index_text for card in dealt.black]
    assert screen.widest <= 79


def test_the_longest_row_wraps_in_the_transcript(call, stack):
    stack(coup(LONGEST_ROW, "KS KS KS 2S"))

    text = call(" P1\rR", ansi=False).text

    assert len(re.findall(r"\[\w+\]", text)) == 28 + 4
    assert max(map(len, text.split("\r\n"))) <= 79


def test_a_coup_leaves_nothing_of_the_one_before(call, stack):
    stack(coup(LONGEST_ROW, "2S " * 7 + "KS KS"))
    after_long = call(" P1\rC", lambda: stack(BLACK_BY_32), "P1\rR").screens[-1]

    alone = call(" P1\rR", user="Bob").screens[-1]

    assert after_long.split("\n")[1:19] == alone.split("\n")[1:19]


def test_each_number_card_has_as_many_pips_as_its_index():
    for card in PACK:
        if 2 <= card.rank <= 10:
            assert "".join(it.text for it in full_face(card)[1:-1]).count(card.symbol) == card.rank
            assert not any(card.symbol in it.text for it in full_face(card, has_suits=False)[1:-1])


def test_no_count_of_bytes_changes_a_picture(play):
    clean = play(" P100\rR", "--seed", 7)
    clumsy = play(" P0\r99999\r100\rR", "--seed", 7, "--baud", 9600, user="Bob")
    clumsy.wait(10)

    assert clumsy.text.split("\n")[1:15] == clean.text.split("\n")[1:15]


@pytest.mark.parametrize("count", [4, 8, 9, 15])
def test_cards_are_full_size_in_a_row_that_fits_or_overlaps(play, stack, count):
    stack(coup(row_of(count), "KS KS KS AS"))

    rows = play(" P1\rR ").text.split("\n")

    assert "10♠" in rows[2] and "♠♠ ♠♠" in rows[4] and "♠10" in rows[6]


def test_a_lost_chip_is_raked_away_and_at_31_half_of_it_stays(play, stack):
    stack(BLACK_BY_32)
    game = play(" ")
    empty = game.text.split("\n")[16:19]

    game.type("P100\rR")
    assert "$100" in game.text.split("\n")[17]
    game.wait(12)
    assert game.text.split("\n")[16:19] == empty

    stack(coup("KS KS KS AS", "KS KS KS AS"))
    game.press("A")
    game.wait_for("THE BANK TAKES HALF")
    assert "$50" in game.text.split("\n")[17]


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

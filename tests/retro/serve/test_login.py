"""The log-in on the virtual clock."""

from contextlib import nullcontext

import pytest

from games.kit.limits import LimitReached
from games.redorblack.store import ROB_DAT, open_store
from retro.data.accounts import Accounts
from retro.serve.caller.login import NAME_TRIES, LogIn
from tests.games.kit.caller import Caller
from tests.games.redorblack.coups import account
from tests.retro.serve.callers import PASSWORD, enrol


@pytest.fixture
def log_in(tmp_path):
    enrol(tmp_path, "Ann Lee")
    return LogIn(Accounts(tmp_path, [ROB_DAT]), 120, lambda name, wait: nullcontext(), ["Nim"])


def call(log_in, *steps):
    return Caller(*steps).run(log_in.main)


def test_a_name_is_known_in_any_case_and_keeps_its_first_spelling(log_in):
    assert call(log_in, "\r\n  aNN lee \r\n", f"{PASSWORD}\r\n").result == "Ann Lee"


def test_nothing_is_sent_while_a_password_is_typed_and_mended(log_in):
    caller = call(log_in, "Ann Lee\r", "open sesamy\x7f\x1b[De", "\r")

    assert caller.moments[1] == caller.moments[2]
    assert caller.result == "Ann Lee"


def test_three_wrong_passwords_end_the_call_though_the_right_one_follows(log_in):
    caller = call(log_in, f"Ann Lee\rguess 1\rguess 2\r\rAnn Lee\rguess 3\r{PASSWORD}\r", 10)

    assert isinstance(caller.ended_by, LimitReached)
    assert "Too many wrong passwords." in caller.text
    assert "guess" not in caller.text


def test_starting_again_for_a_late_terminal_gives_no_more_tries(log_in):
    call(log_in, "Ann Lee\rguess 1\rguess 2\r", 10)

    assert "Too many wrong" in call(log_in, "Ann Lee\rguess 3\r", 10).text


def test_a_new_caller_is_asked_until_the_password_is_fit_and_repeated(log_in, tmp_path):
    tries = ["short", "x" * 65, "first try", "first tyr", "second try", "second try"]

    caller = call(log_in, "Zoë\r", *(f"{password}\r" for password in tries))

    assert caller.result == "Zoë"
    assert (caller.text.count("8 to 64"), caller.text.count("The two differ.")) == (2, 1)
    assert Accounts(tmp_path).find("zoë").password.matches("second try")
    assert "try" not in caller.text


def test_a_mistyped_name_makes_no_account(log_in, tmp_path):
    caller = call(log_in, "Ann Lea\r", "\r", "Ann Lee\r", f"{PASSWORD}\r")

    assert caller.result == "Ann Lee"
    assert Accounts(tmp_path).find("Ann Lea") is None


@pytest.mark.parametrize("name", ["|04Ann Lee", "Ann  Lee", "@X0FAnn Lee", "A" * 31])
def test_a_name_that_the_scoreboard_would_show_otherwise_is_not_given_out(log_in, name):
    caller = call(log_in, f"{name}\r")

    assert "New password" not in caller.text
    assert caller.text.count("Name: ") == 2


@pytest.mark.parametrize("name", ["Ann Roe", "lucky", "Zo?"])
def test_a_name_that_shows_just_like_another_players_is_refused(log_in, tmp_path, name):
    with open_store(tmp_path) as store:
        for user, alias in ("Ánn Roe", None), ("Bob Ray", "Lucky"), ("Zoж", None):
            account(store, user, alias=alias).visit()

    caller = call(log_in, f"{name}\r")

    assert "looks just like" in caller.text and "New password" not in caller.text


def test_a_name_taken_meanwhile_stays_with_whoever_was_first(log_in, tmp_path):
    caller = call(log_in, "Bob\r", "my password\r", lambda: enrol(tmp_path, "BOB"), "my password\r")

    assert caller.result is None
    assert "just taken" in caller.text
    assert Accounts(tmp_path).find("Bob").password.matches(PASSWORD)


def test_names_cannot_be_tried_for_ever(log_in):
    assert "Too many names" in call(log_in, "Bob\r\r" * NAME_TRIES).text


def test_typing_does_not_stretch_the_time_to_log_in(log_in):
    caller = call(log_in, *["a\b"] * 100)

    assert "The log-in took too long." in caller.text
    assert caller.pc.now == pytest.approx(120, abs=1)

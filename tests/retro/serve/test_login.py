"""The log-in on the virtual clock."""

from contextlib import contextmanager

import pytest

from games.redorblack.store import open_store
from retro import Program
from retro.data.accounts import Accounts
from retro.serve.caller.login import GUEST, NAME_TRIES, Admitted, LogIn
from retro.serve.messages import ANY_SECRET
from retro.serve.plug import Claim
from retro.serve.settings import ServeSettings
from tests.games.redorblack.coups import account
from tests.retro.serve.callers import PASSWORD, enrol, trust

SECRET = "a secret of the north"


class Desk:
    """The server's side of one log-in."""

    def __init__(self, start, folder):
        self._start, self._folder = start, folder
        self.titles = ["Nim"]
        self.tries, self.delay, self.admitted = [], 0, None

    def tell(self, message, text=""):
        pass

    @contextmanager
    def turn(self, name, wait):
        self.tries.append(name)
        for _ in range(self.delay):
            wait(1)
        yield

    def call(self, keys="", *options, welcome=b"", claim=None, **settings):
        settings = ServeSettings(self._folder, **settings)
        self._log_in = LogIn(settings, self, self.titles, welcome, claim)
        return self.restart(keys, *options)

    def restart(self, keys, *options):
        def main(pc):
            try:
                self.admitted = self._log_in.main(pc)
            finally:
                self.ended_at = pc.now

        caller = self._start(Program(main, fossil=True), "--screen", "ansi", *options)
        caller.wait(2)
        caller.type(keys)
        caller.wait(5)
        return caller


@pytest.fixture
def desk(start, tmp_path):
    enrol(tmp_path, "Ann Lee")
    return Desk(start, tmp_path)


def test_a_name_is_known_in_any_case_and_keeps_its_first_spelling(desk):
    desk.call(f"\r  aNN lee \r{PASSWORD}\r")

    assert desk.admitted == Admitted("Ann Lee")


def test_nothing_is_sent_while_a_password_is_typed_and_mended(desk):
    caller = desk.call("Ann Lee\r")
    before = caller.sent

    caller.type("open sesamy")
    caller.press("backspace", "left", "e")

    assert caller.sent == before
    caller.press("enter")
    assert desk.admitted == Admitted("Ann Lee")


def test_three_wrong_passwords_end_the_call_though_the_right_one_follows(desk):
    caller = desk.call("Ann Lee\rguess 1\rguess 2\r\rAnn Lee\rguess 3")

    caller.type(f"\r{PASSWORD[0]}")
    caller.wait_for_exit()

    assert desk.admitted is None
    assert "Too many wrong passwords." in caller.text
    assert b"guess" not in caller.sent


def test_starting_again_for_a_late_terminal_gives_no_more_tries(desk):
    desk.call("Ann Lee\rguess 1\rguess 2\r")

    assert "Too many wrong" in desk.restart("Ann Lee\rguess 3\r").text


def test_a_new_caller_is_asked_until_the_password_is_fit_and_repeated(desk, tmp_path):
    tries = ["short", "x" * 65, "first try", "first tyr", "second try", "second try"]

    caller = desk.call("Zoë\r" + "".join(f"{password}\r" for password in tries))

    assert desk.admitted == Admitted("Zoë")
    assert (caller.text.count("8 to 64"), caller.text.count("The two differ.")) == (2, 1)
    assert Accounts(tmp_path).find("zoë").password.matches("second try")
    assert b"try" not in caller.sent


def test_a_mistyped_name_makes_no_account(desk, tmp_path):
    desk.call(f"Ann Lea\r\rAnn Lee\r{PASSWORD}\r")

    assert desk.admitted == Admitted("Ann Lee")
    assert Accounts(tmp_path).find("Ann Lea") is None


@pytest.mark.parametrize("name", ["|04Ann Lee", "Ann  Lee", "@X0FAnn Lee", "A" * 31])
def test_a_name_that_the_scoreboard_would_show_otherwise_is_not_given_out(desk, name):
    caller = desk.call(f"{name}\r")

    assert "New password" not in caller.text
    assert caller.text.count("Name:") == 2


@pytest.mark.parametrize("name", ["Ann Roe", "lucky", "Zo?"])
def test_a_name_that_shows_just_like_another_players_is_refused(desk, tmp_path, name):
    with open_store(tmp_path) as store:
        for user, alias in ("Ánn Roe", None), ("Bob Ray", "Lucky"), ("Zoж", None):
            account(store, user, alias=alias).visit()

    caller = desk.call(f"{name}\r")

    assert "looks just like" in caller.text and "New password" not in caller.text


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("sysop", {}, "the sysop's"),
        ("JO BOSS", {"sysop": "Jo Boss"}, "the sysop's"),
        ("Bob", {"is_closed": True}, "only the sysop can make one"),
        ("bob", {"banned_names": ["Bob"]}, "cannot be used"),
        ("Bob (north)", {}, "that board's own callers"),
    ],
)
def test_the_sysop_may_keep_a_name_from_new_callers(desk, tmp_path, name, settings, words):
    trust(tmp_path, "North", SECRET)

    caller = desk.call(f"{name}\rAnn Lee\r{PASSWORD}\r", **settings)

    assert words in caller.text
    assert desk.admitted == Admitted("Ann Lee")


def test_a_name_taken_meanwhile_stays_with_whoever_was_first(desk, tmp_path):
    caller = desk.call("Bob\rmy password\r")
    enrol(tmp_path, "BOB")

    caller.type("my password\r")

    assert desk.admitted is None
    assert "just taken" in caller.text
    assert Accounts(tmp_path).find("Bob").password.matches(PASSWORD)


def test_names_cannot_be_tried_for_ever(desk):
    assert "Too many names" in desk.call("Bob\r\r" * NAME_TRIES).text


def test_typing_does_not_stretch_the_time_to_log_in(desk):
    caller = desk.call()

    while caller.status is None:
        caller.press("backspace")
        caller.wait(5)

    assert "The log-in took too long." in caller.text
    assert desk.ended_at == pytest.approx(120, abs=1)


def test_waiting_behind_16_guessers_is_neither_log_in_time_nor_idleness(desk):
    desk.delay = 160
    caller = desk.call("Ann Lee\ra mistake\r", "--idle", 60, login_seconds=120, minutes=1)

    caller.wait_for("not the password", seconds=200)
    caller.type(f"{PASSWORD}\r")
    caller.wait_for_exit(200)

    assert desk.admitted == Admitted("Ann Lee")
    assert "Are you there" not in caller.text


@pytest.mark.parametrize(("guests", "admitted"), [(True, GUEST), (False, None)])
def test_one_key_lets_a_guest_in_if_the_sysop_wants_guests(desk, guests, admitted):
    caller = desk.call(guests=guests)

    caller.press("tab")

    assert (desk.admitted, "guest" in caller.text) == (admitted, guests)


@pytest.mark.parametrize(
    ("claim", "admitted", "tries"),
    [
        (Claim("ann lee", PASSWORD), Admitted("Ann Lee"), ["Ann Lee"]),
        (Claim("Ann Lee", SECRET), Admitted("Ann Lee", "North"), ["Ann Lee", ANY_SECRET]),
        (Claim("Bob", SECRET), Admitted("Bob", "North"), [ANY_SECRET]),
        (Claim("Bob", PASSWORD), None, [ANY_SECRET]),
        (Claim("Ann Lee", ""), None, []),
    ],
)
def test_a_claim_needs_its_own_password_or_a_secret(desk, tmp_path, claim, admitted, tries):
    trust(tmp_path, "North", SECRET)

    caller = desk.call(claim=claim)

    assert (desk.admitted, desk.tries) == (admitted, tries)
    assert ("Name:" in caller.text) == (admitted is None)


def test_a_welcome_screen_stays_until_a_key_if_there_is_no_prompt(desk):
    caller = desk.call(welcome=b"\x1b[33m\xdb Hello\x1a junk", claim=Claim("Ann Lee", PASSWORD))

    assert "█ Hello" in caller.text and "junk" not in caller.text and not desk.admitted
    caller.press("space")
    assert desk.admitted == Admitted("Ann Lee")


def test_a_long_greeting_breaks_between_words(desk):
    desk.titles = ["Monte Carlo", "Red Or Black", "Legend of the Red Dragon", "Barren Realms Elite"]
    desk.titles.append("Usurper")

    assert "Barren Realms Elite and\nUsurper" in desk.call().text

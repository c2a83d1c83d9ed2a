"""SERVE.TOML, and what the sysop can do while the server runs."""

import re
from datetime import date
from ipaddress import ip_network
from pathlib import Path

import pytest

from retro.cli import main, parser_for
from retro.commands.serve_options import SETTINGS_FILE, settings_from, with_settings_file
from tests.retro.serve.callers import MENU, PASSWORD, enrol, serving
from tests.support.programs import eventually

SAMPLE = (Path(__file__).with_name("samples") / "version-1" / SETTINGS_FILE).read_text("utf-8")


@pytest.fixture
def data(tmp_path):
    (tmp_path / SETTINGS_FILE).write_text(SAMPLE, "utf-8")
    (tmp_path / "welcome.ans").write_text("Come in, and sit down.")
    return tmp_path


def settings_in(data, *words):
    return settings_from(with_settings_file(parser_for("serve"), [f"--data={data}", *words], data))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_of_version_1_is_read_however_it_was_saved(data, encoding):
    (data / SETTINGS_FILE).write_text(SAMPLE, encoding, newline="\r\n")

    settings = settings_in(data)

    assert (settings.board, settings.sysop, settings.minutes) == ("Café Ñandú", "Jo Boss", 90)
    assert (settings.offered, settings.day) == (["rob", "mc"], date(1991, 9, 16))
    assert settings.banned_addresses == [ip_network("192.0.2.7"), ip_network("2001:db8::/32")]
    assert settings.programs == {"mc": {"winnable": ""}, "rob": {"max_bet": "77"}}


def test_the_command_line_replaces_a_value_and_adds_to_a_list(data):
    settings = settings_in(data, "--time-limit", "60", "/B5", "--ban-name", "Eve")

    assert (settings.minutes, settings.programs["rob"]) == (60, {"max_bet": "5"})
    assert settings.banned_names == ["Mallory", "Eve"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 2", "upgrade"),
        ("max-callers", "max_callers", "no setting 'max_callers'"),
        ("max-callers = 8", "max-callers = 0", "max-callers: '0' is not a number"),
        ("max-callers = 8", "max-callers = [8]", "make max-callers a text or a number"),
        ("max-callers = 8", "trust = 'North'", "give --trust on the command line"),
        ("guests = true", "guests = 'no'", "make guests true or false"),
        ("192.0.2.7", "192.0.2.777", "not an address"),
        ("Jo Boss", "Jo Boss" * 4, "not a name of up to 25"),
        ("WELCOME", "\\u0000", "no value for welcome"),
        ('"rob", "mc"', '"lord"', "no program lord to offer; give some of mc, rob"),
        ("WELCOME", "NONE", "cannot read the welcome screen"),
    ],
)
def test_a_mistake_gets_one_line(data, capsys, old, new, said):
    (data / SETTINGS_FILE).write_text(SAMPLE.replace(old, new), "utf-8")

    assert main(["serve", "--data", str(data)]) == 1

    assert [said in line for line in capsys.readouterr().err.splitlines()] == [True]


def who(data, capsys, *words):
    status = main(["who", "--data", str(data), *words])
    return status, "".join(capsys.readouterr())


def test_the_sysop_sees_who_is_on_and_ends_a_call(data, capsys):
    enrol(data, "Ann", "Bob")
    with serving(data) as server:
        ann = server.call()
        ann.expect("Come in, and sit down.")
        ann.log_in("Ann")
        bob = server.rlogin(PASSWORD, "Bob", "xtrn=rob")
        bob.expect("any key")
        table = r"(\d+) +[:\d]{8} +telnet +127.0.0.1 +Ann +is at the menu\n.*rlogin.*Bob +plays rob"
        number = eventually(lambda: re.search(table, who(data, capsys)[1]))[1]

        assert who(data, capsys, "--end", "Cleo")[0] == 1
        assert who(data, capsys, "--end", number)[0] == 0

        ann.expect("The sysop has ended the call.")
        server.logs(r'"Ann" \d+s the sysop ended the call')
        assert who(data, capsys, "--end", "bob")[0] == 0
        assert who(data, capsys) == (0, "Nobody is on.\n")
        server.process.kill()
        server.exit_status()

    assert "no retro serve is running" in who(data, capsys)[1]


def test_a_ban_needs_no_restart_and_a_mistake_changes_nothing(data):
    def edit(old, new):
        (data / "draft").write_text(SAMPLE.replace(old, new), "utf-8")
        (data / "draft").replace(data / SETTINGS_FILE)

    enrol(data, "Ann")
    with serving(data) as server:
        caller = server.call()
        caller.log_in("Ann")

        edit("Mallory", "ANN")
        caller.expect("The sysop has ended the call.")
        edit("version = 1", "")
        server.logs("no version.*the settings stay as they were")
        again = server.rlogin(PASSWORD, "Ann", "xtrn=mc")
        again.expect("barred")
        edit("192.0.2.7", "127.0.0.0/8")
        server.logs("Read .* again$", times=2)
        server.call().expect("barred")

    assert MENU not in again.text

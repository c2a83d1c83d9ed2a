"""The drop files that a DOS door is given."""

from datetime import datetime

import pytest

from games.kit.call import Call
from games.kit.door.dropfile import kind_of, read_drop_file
from retro.data.dos_names import dos_name
from retro.data.identity_file import DosUser
from retro.programs.dos.drop_files import drop_files

NOW = datetime(1991, 9, 16).astimezone()


def lines(call, user, **names):
    """By file, and numbered from 1 as the formats' descriptions are."""
    files = drop_files(call, user, 1, 9600, 60, NOW, **names)
    return {name: ["", *data.decode("cp437").split("\r\n")] for name, data in files.items()}


def test_each_drop_file_reads_back_as_the_same_caller(tmp_path):
    call = Call(user="José de Sá", ansi=False)
    files = drop_files(call, DosUser("José de Sá", 7), 2, 9600, 1830, NOW)

    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
        drop = read_drop_file(tmp_path / name, kind_of(name), NOW)
        assert (drop.user, drop.minutes, drop.ansi) == ("José de Sá", 30, False)
    assert sorted(data.count(b"\r\n") for data in files.values()) == [13, 13, 32, 52]


def test_a_name_cannot_break_a_line_or_become_a_command_and_stays_its_owners():
    names = ["Bob", "Bob\r\n", "Bob\r\ndel *.*", "Bob|x", "Bob>x", "%Bob%", "`4Bob", "Боб", "Бил"]
    names += ["B" * 40 + "1", "B" * 40 + "2", "Bob\x1a", "Bob&x", dos_name("Bob&x")]

    made = [dos_name(name) for name in names]

    assert made[:2] == ["Bob", "Bob"] and len(set(made)) == len(names) - 1
    assert all(len(it) <= 25 and it.isprintable() and not set(it) & set("%<>|&`*") for it in made)


@pytest.mark.parametrize(
    ("call", "user", "alias"),
    [
        (Call(user="Robert"), DosUser("Bob", 7), "Bob"),
        (Call(user="Robert", alias="ROBERT"), DosUser("Bob", 7), "Bob"),
        (Call(user="Robert", alias="Lucky"), DosUser("Bob", 7), "Lucky"),
        (Call(user="Bob", alias="Lucky"), DosUser("Bob-123456", 7, is_spare=True), "Bob-123456"),
    ],
)
def test_a_door_gets_the_name_and_number_that_it_has_always_had(call, user, alias):
    files = lines(call, user)

    assert [files["DOOR.SYS"][n] for n in (10, 26, 36)] == [user.name, "7", alias]
    assert files["CHAIN.TXT"][1:4] == ["7", alias, user.name]
    assert files["DORINFO1.DEF"][7] == user.name


def test_the_board_and_its_sysop_are_named_and_break_no_line():
    files = lines(Call(), DosUser("Bob", 7), board="Night\nOwl ☃", sysop="Jo van Dam")

    assert files["DORINFO1.DEF"][1:5] == ["Night Owl ?", "Jo", "van Dam", "COM1"]
    assert files["CHAIN.TXT"][22:24] == ["Night Owl ?", "Jo van Dam"]
    assert files["DOOR.SYS"][35] == "Jo van Dam"

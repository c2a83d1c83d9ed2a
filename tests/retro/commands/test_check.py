import json
import os
import shutil
import socket

import pytest

from games.redorblack.store import ROB_DAT
from retro.cli import main
from tests.games.kit.dropfiles import EXPECTED, GOOD, SAMPLES, copy

DOOR32 = f"/P{SAMPLES / 'mystic-door32-linux'}"


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("BBSDEV_DRP", raising=False)

    def run(*words):
        status = main(["check", "--data", str(tmp_path / "data"), *map(str, words)])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("case", GOOD)
def test_json_has_the_seven_keys_and_each_samples_values(check, case, tmp_path):
    # The handle must not be one that this process happens to have open.
    copy(case, tmp_path, {2: 999_999} if EXPECTED[case]["link"] == "socket" else {})

    status, out, err = check(f"/P{tmp_path}", "--json")

    read = json.loads(out)
    assert (status, err) == (0, "")
    assert list(read) == ["file", "name", "alias", "minutes", "ansi", "node", "link"]
    assert read == read | EXPECTED[case]


@pytest.mark.parametrize(("case", "line"), [("broken-doorsys-cut", 12), ("broken-door32-time", 9)])
def test_a_broken_sample_gets_one_line(check, case, line):
    status, out, err = check(f"/P{SAMPLES / case}", "--json")

    assert (status, out, err.count("\n")) == (1, "", 1)
    assert EXPECTED[case]["file"] in err and f"line {line}" in err


def test_the_report_gives_the_caller_and_the_terms_but_no_password(check, tmp_path):
    status, out, _ = check(f"/P{SAMPLES / 'synchronet-doorsys-31'}", "/D", "/T100", "/M2")

    assert status == 0
    for words in ("Hal Pemberton", "45 minutes", "/T5 /B10000 /M2", "works", "standard input"):
        assert words in out
    assert "MADEUP1" not in out
    assert not list(tmp_path.iterdir())


def test_node_picks_a_file_from_a_shared_folder(check, tmp_path):
    copy("synchronet-dorinfo-node10", tmp_path)
    copy("enigma-dorinfo-node12", tmp_path, name="DORINFO2.DEF")

    assert "--node" in check(f"/P{tmp_path}")[2]
    read = json.loads(check(f"/P{tmp_path}", "--node", 10, "--json")[1])
    assert (read["name"], read["node"]) == ("ANNA DE LA RUE", 10)


def test_d_alone_looks_in_the_current_folder(check, monkeypatch):
    monkeypatch.chdir(SAMPLES / "doorway-doorsys")

    assert "Walter Finch" in check("/D")[1]


def test_p_comes_before_bbsdev_drp(check, monkeypatch):
    monkeypatch.setenv("BBSDEV_DRP", str(SAMPLES / "enigma-bbsdev" / "BBSDEV.DRP"))

    assert json.loads(check("--json")[1])["alias"] == "Åsa Fen"
    assert json.loads(check("--json", DOOR32)[1])["alias"] == "moth"


def test_a_drop_file_must_be_named(check):
    status, _, err = check()

    assert status == 2 and "/P" in err


def test_our_data_passes_and_a_foreign_file_fails_untouched(check, tmp_path):
    ROB_DAT.open(tmp_path / "data").close()
    assert check(DOOR32)[0] == 0

    (tmp_path / "data" / "ROB.DAT").write_bytes(b"from 1991" * 100)
    status, out, err = check(DOOR32)

    assert status == 1 and "does not work" in out and "ROB.DAT" in err
    assert (tmp_path / "data" / "ROB.DAT").read_bytes() == b"from 1991" * 100


def test_an_older_file_passes_and_is_not_migrated(check, tmp_path, request):
    sample = request.config.rootpath / "tests/games/redorblack/samples/version-1"
    shutil.copytree(sample, tmp_path / "data")

    assert check(DOOR32)[0] == 0
    assert [path.read_bytes() for path in (tmp_path / "data").iterdir()] == [
        (sample / "ROB.DAT").read_bytes()
    ]


def test_a_data_folder_that_cannot_be_made_fails(check, tmp_path):
    (tmp_path / "data").touch()

    status, out, err = check(DOOR32, "--json")

    assert (status, json.loads(out)["alias"]) == (1, "moth")
    assert "cannot write in" in err


def test_the_line_is_tried(check):
    with socket.create_server(("127.0.0.1", 0)) as server:
        line = f"socket://127.0.0.1:{server.getsockname()[1]}"
        status, out, _ = check(DOOR32, "--line", line)
        assert status == 0 and f"{line} opens" in out

    status, _, err = check(DOOR32, "--line", line)
    assert status == 1 and "cannot connect" in err


@pytest.fixture
def lord(tmp_path):
    (folder := tmp_path / "doors" / "LORD").mkdir(parents=True)
    (folder / "START.BAT").write_text("lord %1")
    (folder / "PLAYER.DAT").touch()
    return folder


def test_a_dos_doors_own_command_is_checked_and_nothing_is_made(check, lord, tmp_path):
    pytest.importorskip("unicorn")
    before = set(tmp_path.rglob("*"))
    options = "--door", "--idle", 60, "--node", 4, "--drive", lord.parent

    status, out, _ = check(DOOR32, *options, "lord/start", "{node}", "/DREW")

    assert status == 0 and set(tmp_path.rglob("*")) == before
    assert r"C:\LORD\START.BAT 4 /DREW" in out and r"C:\NODE4" in out and "moth" in out


@pytest.mark.parametrize(
    ("words", "status", "advice"),
    [
        ("--door LROD.BAT", 1, "there is no program LROD.BAT"),
        ("--door --node 10000 START.BAT", 1, "up to 9999"),
        ("--door --drive none START.BAT", 1, "not a folder"),
        ("run --door START.BAT", 2, "in the place of run"),
        ("NONE.TOML", 1, "cannot read"),
        ("/X", 2, "no switch /X"),
    ],
)
def test_a_mistake_in_a_dos_command_gets_one_line(check, lord, monkeypatch, words, status, advice):
    monkeypatch.chdir(lord)

    result, _, err = check(*words.split())

    assert (result, err.count("\n")) == (status, 1) and advice in err


def test_a_doors_file_that_only_another_user_may_write_is_named(check, lord, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: "PLAYER" not in str(path))  # even as root

    status, _, err = check("--door", lord / "START.BAT")

    assert status == 1 and "PLAYER.DAT" in err


def test_the_data_folders_list_of_dos_programs_is_checked(check, lord, tmp_path):
    pytest.importorskip("unicorn")
    (tmp_path / "data").mkdir()
    entry = "version = 1\n[[program]]\ntitle = 'Dragon'\ndoor = true\nrun = '../doors/lord/%s'"
    (tmp_path / "data" / "DOS.TOML").write_text(entry % "start")
    status, out, _ = check()
    assert status == 0 and r"Dragon       C:\START.BAT" in out

    (tmp_path / "data" / "DOS.TOML").write_text(entry % "begin")
    status, _, err = check(DOOR32)
    assert status == 1 and "program 1: there is no program" in err


def test_a_listed_name_that_the_menu_would_refuse_is_refused(check, lord):
    (lord / "DOS.TOML").write_text("version = 1\n[[program]]\nname = 'rob'\nrun = 'start'")

    status, _, err = check(lord / "DOS.TOML")

    assert status == 1 and "is called rob" in err

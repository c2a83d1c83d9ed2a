import json
import os
import signal
import socket
import sqlite3
from contextlib import closing, suppress

import pytest

from games.redorblack import store as red_or_black
from retro.data.accounts import DATA_FILE
from retro.serve.flood import BURST
from tests.retro.serve.callers import MENU, PASSWORD, enrol, serving
from tests.support.programs import environment, eventually, need, retro, running
from tests.support.terminal import PtyTerminal


@pytest.fixture
def server(tmp_path):
    enrol(tmp_path, "Ann", "Bob")
    with serving(tmp_path, "--telnet", 0) as server:
        yield server


def test_a_new_caller_plays_on_the_sysops_terms_and_can_come_back(tmp_path):
    options = "--telnet", 0, "/B77", "--seed", 1, "--date", "1991-09-01"
    with serving(tmp_path, *options) as server:
        caller = server.call()
        caller.sign_up("Cleo")
        caller.send("r")
        caller.expect("any key", " ")
        caller.expect("Welcome, Cleo.", "p")
        caller.expect("$77", "50\rr")
        scores = "scores", "--json", "--data", tmp_path, "--date", "1991-09-01"
        standings = eventually(lambda: json.loads(retro(*scores).stdout)["standings"])
        caller.hang_up()
        server.logs(r'^[-\d]{10} [:\d]{8} 127\.0\.0\.1 - "Cleo" \d+s the carrier has gone$')

        again = server.call()
        again.log_in("cleo")
        again.send("q")
        again.expect_cut_off()
        server.logs(r'"Cleo" \d+s logged off$')

    assert [(row["name"], row["coups"]) for row in standings] == [("Cleo", 1)]
    assert PASSWORD not in caller.text + again.text
    assert not any(PASSWORD.encode() in file.read_bytes() for file in tmp_path.rglob("*.*"))


def test_going_out_to_the_menu_and_back_does_not_bring_the_same_shoe(server, tmp_path):
    def coups():
        with red_or_black.open_store(tmp_path) as store, store.reading() as db:
            return db.execute("SELECT black, red FROM coups").fetchall()

    caller = server.call()
    caller.log_in("Ann")
    for _ in range(2):
        caller.send("r")
        caller.expect("any key", " ")
        caller.expect("Welcome, Ann.", "p1\rrq")
        caller.expect("Card games of 1991")

    first, second = coups()
    assert first != second


def test_a_monte_carlo_player_owns_the_name_until_the_sysop_sets_a_password(server, tmp_path):
    local = "mc", "--line", "stdio", "--screen", "ascii", "--deal", 1, "--user", "Dora"
    assert retro(*local, "--data", tmp_path, errors="replace").returncode == 0
    caller = server.call()
    caller.expect("Name: ", "dora\r")
    caller.expect("ask the sysop")

    done = retro("serve", "--set-password", "Dora", "--data", tmp_path, input=f"{PASSWORD}\n")

    assert "who has games on record" in done.stdout
    caller.log_in("dora")


def test_debians_telnet_logs_in_without_showing_the_password(server):
    need("telnet")
    with PtyTerminal("utf8", raw=False) as terminal:
        ends = dict.fromkeys(["stdin", "stdout", "stderr"], terminal.slave)
        with running("telnet", "127.0.0.1", server.port, **ends) as client:
            terminal.expect("Name:")
            terminal.send("Zoë\r")
            for prompt in ("New password:", "Once more:"):
                terminal.expect(prompt)
                terminal.send(f"{PASSWORD}\r")
            terminal.expect(MENU)
            terminal.send("m")
            terminal.expect("New Game")
            server.process.terminate()
            terminal.exit_status(client)

    assert PASSWORD.encode() not in terminal.received
    assert b"Connection closed by foreign host" in terminal.received
    server.logs('"Zoë"')


def test_a_terminal_that_answers_nothing_gets_plain_text(server):
    caller = server.call(answers=False)

    caller.log_in("Ann")

    assert b"\x1b" not in caller.received.replace(b"\x1b[6n", b"")


@pytest.mark.posix("ps or sh")
def test_100_callers_are_held_at_once_and_the_next_is_turned_away(tmp_path):
    names = [f"Caller {number}" for number in range(100)]
    enrol(tmp_path, *names)
    options = "--telnet", 0, "--max-callers", 100, "--screen", "ansi", "--charset", "cp437"
    # Without compiled files, as in some checkouts, each process takes twice as long to start.
    cached = environment(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=str(tmp_path / "compiled"))
    with serving(tmp_path, *options, "--login-limit", 280, "--idle", 0, env=cached) as server:
        callers = [server.call()]
        callers[0].expect("Name: ")
        callers += [server.call() for _ in names[1:]]
        for caller, name in zip(callers, names, strict=True):
            caller.send(f"{name}\r{PASSWORD}\r")
        for caller in callers:
            caller.until(lambda caller=caller: MENU in caller.text, seconds=200)

        server.call().expect("All lines are busy.")
        assert len(server.nodes()) == 100

        for caller in callers:
            caller.send("q")
        server.logs("logged off", times=100)
        assert all(server.log.count(f'"{name}"') == 1 for name in names)
        server.call().log_in(names[0])


@pytest.mark.posix("POSIX signals")
def test_a_callers_crash_leaves_the_others_playing(server):
    ann = server.call()
    ann.log_in("Ann")
    (anns_process,) = server.nodes()
    bob = server.call()
    bob.log_in("Bob")

    os.kill(anns_process, signal.SIGKILL)

    ann.expect_cut_off()
    server.logs(r'"Ann" \d+s its process died with signal 9')
    bob.send("r")
    bob.expect("any key")
    server.call().log_in("Ann")


@pytest.mark.parametrize("how", ["SIGTERM", "Ctrl-C", "SIGKILL"])
@pytest.mark.posix("POSIX signals")
def test_the_calls_end_with_the_server(server, how):
    playing = server.call()
    playing.log_in("Ann")
    arriving = server.call()
    eventually(lambda: len(server.nodes()) == 2)

    if how == "Ctrl-C":
        os.killpg(server.process.pid, signal.SIGINT)
    else:
        server.process.send_signal(getattr(signal, how))

    playing.expect("The sysop has ended the call.")
    playing.expect_cut_off()
    arriving.expect_cut_off()
    if how != "SIGKILL":
        assert server.exit_status() == 0
        assert server.log.count("the server stopped") == 2


def test_under_nohup_calls_outlive_the_sysops_terminal(tmp_path):
    need("nohup")
    enrol(tmp_path, "Ann")
    with serving(tmp_path, "--telnet", 0, before=["nohup"]) as server:
        caller = server.call()
        caller.expect("Name: ", "Ann\r")

        os.killpg(server.process.pid, signal.SIGHUP)

        server.call().log_in("Ann")
        caller.expect("Password: ", f"{PASSWORD}\r")
        caller.expect(MENU)


@pytest.mark.parametrize(
    ("option", "words"), [("--login-limit", "took too long"), ("--idle", "No key was pressed")]
)
def test_a_silent_caller_is_let_go(tmp_path, option, words):
    with serving(tmp_path, "--telnet", 0, option, 1) as server:
        caller = server.call()
        caller.expect(words)
        caller.expect_cut_off()

        server.logs(rf"127\.0\.0\.1 - - \d+s .*{words}")


@pytest.mark.parametrize("junk", [b"x", b"\xff\xf1"], ids=["keys", "telnet commands"])
def test_a_flood_ends_the_call(server, junk):
    caller = server.call()
    caller.expect("Name: ")

    with suppress(ConnectionError):
        caller.connection.sendall(junk * 10 * BURST)

    server.logs("sent too much input")
    server.call().log_in("Ann")


def test_a_damaged_account_is_explained_to_the_sysop_and_no_path_reaches_the_caller(
    server, tmp_path
):
    with closing(sqlite3.connect(tmp_path / DATA_FILE)) as db, db:
        db.execute("UPDATE accounts SET n = 3")
    caller = server.call()

    caller.expect("Name: ", "Ann\r")

    caller.expect("Sorry: the account is damaged.")
    server.logs("mend it with --set-password")
    assert DATA_FILE not in caller.text


def test_a_port_in_use_is_named_with_the_cure(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = retro("serve", "--telnet", taken.getsockname()[1], "--data", tmp_path)

    assert done.returncode == 1
    assert done.stderr.count("\n") == 1 and "pick another port" in done.stderr


def test_callers_past_the_limit_for_one_address_are_told_that_the_lines_are_busy(tmp_path):
    with serving(tmp_path, "--telnet", 0, "--max-per-address", 1) as server:
        server.call().expect("Name: ")

        server.call().expect("All lines are busy")
        server.logs("turned away: --max-per-address was reached")

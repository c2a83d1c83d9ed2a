import pytest

from retro.cli import main
from retro.data.accounts import DATA_FILE, Accounts
from retro.serve.server.address import Address
from tests.retro.serve.callers import PASSWORD
from tests.support.programs import RETRO, retro, running
from tests.support.terminal import PtyTerminal


@pytest.mark.parametrize(
    ("text", "host", "port"),
    [("2323", "127.0.0.1", 2323), ("localhost:23", "localhost", 23), ("[::1]:0", "::1", 0)],
)
def test_an_address_is_loopback_unless_it_names_a_host(text, host, port):
    assert Address.parse(text) == (host, port)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("", 2, "say where callers come in"),
        ("--telnet 65536", 2, "as in 2323"),
        ("--telnet :23", 2, "as in 2323"),
        ("--telnet ::1", 2, "as in 2323"),
        ("--telnet 0 --modem", 2, "--modem needs --line"),
        ("--telnet 0 --max-callers 251", 2, "from 1 to 250"),
        ("--web 0 --proxy caddy", 2, "not an address"),
        ("--line COM1 --modem-init ATZ", 2, "--modem-init needs --modem"),
        ("--line COM1 --modem --modem-init E0", 2, "such as ATE0V1"),
        ("--line {folder}/ttyNone", 1, "does not exist"),
        ("--set-password Жанна", 2, "no caller could type"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, capsys, arguments, status, words):
    arguments = [word.format(folder=tmp_path) for word in arguments.split()]

    assert main(["serve", "--data", str(tmp_path), *arguments]) == status

    (line,) = capsys.readouterr().err.splitlines()
    assert words in line


@pytest.mark.parametrize("file", [DATA_FILE, "ROB.DAT"])
def test_unusable_data_stops_the_server_before_anyone_calls(tmp_path, file):
    (tmp_path / file).write_text("something else\n" * 100)

    done = retro("serve", "--telnet", 0, "--data", tmp_path)

    assert (done.returncode, done.stdout) == (1, "")
    assert file in done.stderr and "move it away" in done.stderr


@pytest.mark.parametrize("typed", ["", "short\n", "x" * 1000, "pässwörter\n"], ids=range(4))
def test_an_unfit_password_is_not_set(tmp_path, typed):
    done = retro("serve", "--set-password", "Ann", "--data", tmp_path, input=typed)

    assert done.returncode == 1 and "8 to 64" in done.stderr
    assert Accounts(tmp_path).find("Ann") is None


@pytest.mark.parametrize(("again", "status"), [(PASSWORD, 0), ("something else", 1)])
@pytest.mark.posix("a pty or termios")
def test_at_a_terminal_the_password_is_asked_for_twice_and_not_shown(tmp_path, again, status):
    command = *RETRO, "serve", "--set-password", "Ann", "--data", tmp_path
    with PtyTerminal(raw=False) as terminal:
        ends = dict.fromkeys(["stdin", "stdout", "stderr"], terminal.slave)
        with running(*command, start_new_session=True, **ends) as child:
            for prompt, password in (("New password:", PASSWORD), ("Once more:", again)):
                terminal.expect(prompt)
                terminal.send(f"{password}\r")

            assert terminal.exit_status(child) == status
    account = Accounts(tmp_path).find("Ann")
    assert account is None if status else account.password.matches(PASSWORD)
    assert PASSWORD not in terminal.text

"""Our own terminal calling `retro serve`: text for the log-in and the door, tiles for the rest."""

from hal import Key, Machine, Mouse, open_line
from hal.hosts.terminal import TerminalHost
from retro.testing.reading import text_in_picture
from tests.games.montecarlo.player import Player, without_clock
from tests.retro.serve.callers import PASSWORD, enrol, serving
from tests.support.programs import eventually


def test_a_whole_call_by_telnet(tmp_path):
    enrol(tmp_path, "Ann")
    with (
        serving(tmp_path, "--telnet", 0) as server,
        open_line(name := f"telnet://127.0.0.1:{server.port}") as line,
        Player(tmp_path / "headless", deal=1, call={"user": "Ann", "minutes": 60}) as headless,
    ):
        pc = Machine(line, mouse=False)
        terminal = TerminalHost(pc, name)

        def when(condition, *events):
            eventually(lambda: (pc.wait(0.05), condition())[1])
            pc.post(*(Key.of(event) if isinstance(event, str) else event for event in events))

        def reads(words):
            return lambda: not terminal.tiles.picture and words in pc.read(0xB8000, 4000)[::2]

        def shows_the_menu():
            return terminal.tiles.picture and "Card games" in text_in_picture(terminal.frame())

        def shows_the_logo():
            """The title has ended by itself. A key sent to end it might come too late."""
            return (terminal.frame().rgb()[:50, 410:] == headless.picture[:50, 410:]).all()

        def shows_the_table():
            return not without_clock(terminal.frame(pointer=False).rgb() != headless.picture).any()

        when(reads(b"Name:"), *"Ann\r")
        when(reads(b"Password:"), *PASSWORD, "enter")
        when(shows_the_menu, Mouse(300, 250, 1), Mouse(300, 250), *(Mouse(x, 9) for x in range(9)))
        when(reads(b"any key"), " ")
        when(reads(b"Welcome, Ann"), "q")
        when(shows_the_menu, "1")
        when(shows_the_logo, *"#1\r")
        when(shows_the_table, "q")
        when(shows_the_menu, "q")
        when(reads(b"Goodbye."))
        server.logs("logged off")

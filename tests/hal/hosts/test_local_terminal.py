"""The terminal that a door gets in a window."""

from hal import Key, Machine, Mouse
from hal.hosts.local_terminal import LocalTerminal
from hal.screens.terminal import Terminal


def test_it_says_that_it_plays_music_and_reports_clicks_once_asked():
    terminal = LocalTerminal(None)
    pc = Machine(terminal)
    terminal.show_on(pc)
    for modes in (b"", b"\x1b[?1000h\x1b[?1006h"):
        terminal.write(modes)
        pc.post(Key.of("a"), Mouse(84, 30, 1), Mouse(84, 30, 0))
        pc.wait(1)

    assert pc.buffers.receive() == b"aa\x1b[<0;11;3M\x1b[<0;11;3m"
    assert Terminal.of(pc).mouse and Terminal.of(pc).music

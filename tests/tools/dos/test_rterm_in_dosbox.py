"""RTERM in DOSBox, seen through DOSBox's window and worked by its mouse and keyboard."""

import sys

import pytest

from tests.support.programs import eventually, need
from tools.benchmark.script import played_greedily
from tools.cable import noisy
from tools.dos.far_pc import far_pc
from tools.dos.sitting import Monitor, rehearse, sitting
from tools.dosbox.launch import assemble
from tools.dosbox.screen import private_display

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="DOSBox is seen through Xvfb")

# Prints the vectors, the IRQ mask, the UART's settings, the speaker's bits and the video mode.
STATE = """
org 100h
    mov di, state
    push ds
    xor si, si
    mov ds, si
    mov cx, 2 * 22h
    rep movsw
    pop ds
    in al, 21h
    stosb
    mov dx, 3FBh
    in al, dx
    push ax
    or al, 80h
    out dx, al
    mov dl, 0F8h
    call two
    pop ax
    mov dl, 0FBh
    out dx, al
    call two
    mov dl, 0F9h
    in al, dx
    stosb
    in al, 61h
    and al, 3
    stosb
    mov ah, 0Fh
    int 10h
    stosb
    mov dx, state
    mov cx, di
    sub cx, dx
    mov bx, 1
    mov ah, 40h
    int 21h
    ret
two:
    in al, dx
    stosb
    inc dx
    in al, dx
    stosb
    ret
state:
"""
# Sets 40 columns, and 1200 baud with 7 bits and even parity.
UNUSUAL = "org 100h\nmov ax, 1\nint 10h\nmov ax, 9Ah\nxor dx, dx\nint 14h\nret"


@pytest.fixture(scope="module")
def display():
    need("dosbox", "Xvfb", "xdotool")
    with private_display() as private:
        yield private


def program(folder, name, source):
    need("nasm")
    (folder / "source.asm").write_text(source)
    assemble(folder / "source.asm", folder / f"{name}.COM")


def clicks(deal, moves):
    return [it for move in played_greedily(deal).moves[:moves] for it in move or ["deal"]]


def test_a_game_is_played_to_its_end_by_mouse_and_every_picture_is_exact(tmp_path, display):
    deal, baud = 10, 115200
    steps = rehearse(tmp_path / "window", deal, clicks(deal, None), baud)
    assert len(steps) > 20

    with sitting(tmp_path, display, deal, baud, cycles=6000) as player:
        for step in steps:
            player.take(step)
        player.monitor.xdotool("key", "F10", "x")  # Abort, and Exit

        assert player.game.wait(60) == 0


def test_on_a_vga_with_one_bad_byte_in_a_thousand_the_picture_ends_exact(tmp_path, display):
    steps = rehearse(tmp_path / "window", 1, clicks(1, 1), 57600)

    with sitting(tmp_path, display, 1, 57600, 3000, noisy(0.001, 1), "vgaonly") as player:
        for step in steps:
            player.take(step)

        assert player.cable.bytes_down > 10_000


def test_it_leaves_vectors_port_and_video_mode_as_it_found_them(tmp_path, display):
    program(tmp_path, "STATE", STATE)
    program(tmp_path, "UNUSUAL", UNUSUAL)
    commands = "UNUSUAL", "STATE >BEFORE", "rterm 19200 com1:", "STATE >AFTER"
    with far_pc(tmp_path, *commands, display=display, cycles=3000) as far:
        far.settimeout(60)
        assert far.recv(1) == b"\x1b"
        Monitor(display).xdotool("mousemove", 50, 50, "key", "alt+x")
        eventually(lambda: not far.recv(100))

    before = (tmp_path / "BEFORE").read_bytes()
    assert before[-7:-4] == bytes([96, 0, 0x1A])  # the divisor and the framing that UNUSUAL set
    assert (tmp_path / "AFTER").read_bytes() == before


def refusals(folder, machine, *arguments):
    """What RTERM prints for each, and its exit status."""
    need("dosbox")
    commands = []
    for number, words in enumerate(arguments):
        commands += [f"RTERM {words} >SAID{number}"]
        commands += [f"IF ERRORLEVEL {n} ECHO {n} >>STATUS{number}" for n in (1, 2)]
    with far_pc(folder, *commands, cycles=3000, machine=machine) as far:
        far.settimeout(60)
        assert far.recv(1) == b""
    return [
        ((folder / f"SAID{n}").read_text(), len((folder / f"STATUS{n}").read_text().split()))
        for n in range(len(arguments))
    ]


def test_a_wrong_argument_or_a_missing_port_gets_one_line(tmp_path):
    wrong = "COM5", "COM", "960", "96000", "/?", "COM1 9600 x", "COM1x"
    *usages, (missing, status) = refusals(tmp_path, "ega", *wrong, "COM2")

    assert set(usages) == {
        ("RTERM: give COM1 to COM4 and a usual speed, as in: RTERM COM2 9600\n", 2)
    }
    assert (missing.count("\n"), status) == (1, 1)
    assert "no such serial port" in missing


@pytest.mark.parametrize("machine", ["cga", "hercules"])
def test_a_missing_ega_gets_one_line(tmp_path, machine):
    ((said, status),) = refusals(tmp_path, machine, "")

    assert (said.count("\n"), status) == (1, 1)
    assert "EGA" in said

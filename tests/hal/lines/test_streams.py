"""Sockets, inherited descriptors and standard input and output."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from hal import Hangup, LineError, open_line
from tests.hal.lines.driver import EVERY_BYTE, collect, fossil, has_carrier, receive, send, started
from tests.hal.lines.peers import listening, pty, read_now
from tests.support import descriptors
from tests.support.programs import environment, eventually, running

POSIX_ONLY = pytest.mark.skipif(sys.platform == "win32", reason="needs a pty or a Unix socket")

ECHO = """
from hal import Hangup, Machine, open_line
with open_line("stdio") as line:
    pc = Machine(line)
    pc.interrupt(0x14, ah=4)
    try:
        for _ in range(%d):
            pc.interrupt(0x14, ah=1, al=pc.interrupt(0x14, ah=2).al)
    except Hangup:
        pass
"""


@pytest.fixture(
    params=[
        "socket",
        "fd:socket",
        *(pytest.param(kind, marks=POSIX_ONLY) for kind in ("unix", "fd:pty", "port")),
    ]
)
def link(request, tmp_path, monkeypatch):
    """A started machine, the descriptor of its far end, and a way to hang up."""
    with ExitStack() as stack:
        keep = stack.enter_context
        if request.param in ("fd:pty", "port"):
            master, slave, path = keep(pty())
            line = keep(open_line(path if request.param == "port" else f"fd:{slave}"))
            with open(os.devnull) as nothing:
                yield started(line), master, lambda: os.dup2(nothing.fileno(), master)
            return
        if request.param == "fd:socket":
            near, far = map(keep, socket.socketpair())
            line = keep(open_line(f"fd:{near.fileno()}"))
        else:
            if request.param == "unix":
                monkeypatch.chdir(tmp_path)  # a socket's path must be short
                server, url = keep(socket.create_server("s", family=socket.AF_UNIX)), "unix://s"
            else:
                server, url = keep(listening("socket"))
            line = keep(open_line(url))
            far = keep(server.accept()[0])
        yield started(line), far.fileno(), far.close


def test_all_256_bytes_pass_both_ways(link):
    pc, far, _ = link
    send(pc, EVERY_BYTE)
    descriptors.write(far, EVERY_BYTE)

    assert collect(lambda: receive(pc), len(EVERY_BYTE)) == EVERY_BYTE
    assert collect(lambda: read_now(far), len(EVERY_BYTE)) == EVERY_BYTE


def test_a_hang_up_ends_a_blocking_read(link):
    pc, _, hang_up = link
    assert has_carrier(pc)

    hang_up()

    with pytest.raises(Hangup):
        fossil(pc, 0x02)
    assert not has_carrier(pc)


def test_a_far_end_that_does_not_read_blocks_no_call_and_loses_no_byte(link):
    pc, far, _ = link
    total = 0
    while taken := send(pc, b"x" * 4096):
        total += taken

    assert collect(lambda: (fossil(pc, 0x03), read_now(far))[1], total) == b"x" * total


def test_a_hang_up_ends_a_blocking_flush_or_empties_the_buffer(link):
    pc, _, hang_up = link
    while send(pc, bytes(4096)):
        pass

    hang_up()

    with pytest.raises(Hangup):
        fossil(pc, 0x08)
        fossil(pc, 0x02)


def test_a_burst_larger_than_the_buffer_waits_in_the_system(link):
    pc, far, _ = link
    descriptors.write(far, EVERY_BYTE * 20)
    pc.wait(0.02)

    assert collect(lambda: receive(pc), 20 * len(EVERY_BYTE)) == EVERY_BYTE * 20


@pytest.mark.posix("an inherited socket or descriptor")
def test_an_inherited_socket_goes_back_open_and_blocking():
    near, far = socket.socketpair()
    with near, far:
        with open_line(f"fd:{near.fileno()}") as line:
            send(started(line), b"door ")
        near.sendall(b"bbs")
        far.sendall(b"key")

        assert collect(lambda: read_now(far.fileno()), 8) == b"door bbs"
        assert near.recv(3) == b"key"
        assert os.get_blocking(near.fileno())


@pytest.mark.posix("an inherited socket or descriptor")
def test_an_inherited_socket_may_have_a_number_too_high_for_select():
    import fcntl
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    near, far = socket.socketpair()
    high = fcntl.fcntl(near, fcntl.F_DUPFD, 1500)
    with near, far, socket.socket(fileno=high), open_line(f"fd:{high}") as line:
        far.sendall(b"x")

        assert fossil(started(line), 0x02).al == ord("x")


def test_stdio_on_pipes_passes_every_byte_and_what_came_before_the_end():
    command = [sys.executable, "-c", ECHO % 100_000]
    done = subprocess.run(command, input=EVERY_BYTE * 20, capture_output=True, env=environment())

    assert (done.stdout, done.stderr) == (EVERY_BYTE * 20, b"")


@pytest.mark.posix("a pty or termios")
def test_stdio_on_a_terminal_passes_every_byte_and_restores_it():
    import termios

    with pty() as (master, slave, _):
        found = termios.tcgetattr(slave)
        command = sys.executable, "-c", ECHO % len(EVERY_BYTE)
        with running(*command, stdin=slave, stdout=slave) as child:
            eventually(lambda: termios.tcgetattr(slave) != found)
            os.write(master, EVERY_BYTE)

            assert collect(lambda: read_now(master), len(EVERY_BYTE)) == EVERY_BYTE
            assert child.wait(30) == 0
        assert termios.tcgetattr(slave) == found
        assert os.get_blocking(slave)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("", "names no line"),
        ("a\0b", "names no line"),
        ("ftp://localhost:21", "not a kind of line"),
        ("socket://localhost", "needs a host and a port"),
        ("socket://localhost:70000", "needs a host and a port"),
        ("rfc2217://:23", "needs a host and a port"),
        ("fd:x", "names no descriptor"),
        ("fd:987", "is not (an )?open"),
        ("fd:999999999", "is not (an )?open"),
    ],
)
def test_a_wrong_name_is_explained(name, words):
    with pytest.raises(LineError, match=words):
        open_line(name)


@pytest.mark.parametrize("scheme", ["socket", "telnet", "rfc2217"])
def test_a_refused_connection_is_explained(scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))

        with pytest.raises(LineError, match=r"cannot connect.*that it listens"):
            open_line(f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}")

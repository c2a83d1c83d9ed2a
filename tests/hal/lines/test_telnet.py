import pytest
from hypothesis import given
from hypothesis import strategies as st

from hal import null_modem, open_line
from hal.lines.charset import Transcoder
from hal.lines.telnet import Role, Telnet
from tests.hal.lines.driver import EVERY_BYTE, collect, receive, send, started
from tests.hal.lines.peers import listening, read_now

WILL, WONT, DO, DONT = (bytes([255, verb]) for verb in range(251, 255))
BINARY, TERMINAL_TYPE, LINEMODE = b"\x00", b"\x18", b"\x22"


def speaking(role):
    """The line, and the bare far end with the opening already read."""
    near, far = null_modem()
    line = Telnet(near, role)
    far.read()
    return line, far


def test_all_256_bytes_pass_with_ffh_doubled_on_the_wire():
    on_the_wire = EVERY_BYTE.replace(b"\xff", b"\xff\xff")
    with listening("telnet") as (server, url), open_line(url) as line, server.accept()[0] as far:
        pc, expected = started(line), WILL + BINARY + DO + BINARY + on_the_wire
        far.sendall(DO + BINARY + WILL + BINARY + on_the_wire)

        assert collect(lambda: receive(pc), len(EVERY_BYTE)) == EVERY_BYTE
        send(pc, EVERY_BYTE)
        assert collect(lambda: read_now(far.fileno()), len(expected)) == expected


@given(st.binary(max_size=40) | st.just(EVERY_BYTE), st.integers(1, 7))
def test_a_client_and_a_server_agree_however_the_bytes_are_cut(data, bite):
    near, far = null_modem()
    client, server = Telnet(near, Role.CLIENT), Telnet(far, Role.SERVER)
    for sender, receiver in (client, server), (server, client):
        sender.write(data)

        assert b"".join(receiver.read(bite) for _ in range(len(data) * 2 + 40)) == data


def test_without_binary_mode_a_bare_return_takes_a_nul():
    line, far = speaking(Role.CLIENT)
    far.write(DONT + BINARY + WONT + BINARY + b"a\r\0b\r\n")
    assert line.read() == b"a\rb\r\n"
    far.read()

    line.write(b"c\rd\r\n")

    assert far.read() == b"c\r\0d\r\n"


def test_an_unknown_option_is_refused_and_an_agreed_one_is_not_answered_again():
    line, far = speaking(Role.CLIENT)
    far.write(DO + LINEMODE + WILL + LINEMODE + DO + BINARY + DO + BINARY)

    assert line.read() == b""
    assert far.read() == WONT + LINEMODE + DONT + LINEMODE


def test_the_client_says_that_it_is_an_ansi_terminal():
    line, far = speaking(Role.CLIENT)
    far.write(DO + TERMINAL_TYPE + b"\xff\xfa\x18\x01\xff\xf0")
    line.read()

    assert far.read() == WILL + TERMINAL_TYPE + b"\xff\xfa\x18\x00ansi\xff\xf0"


def test_a_long_subnegotiation_is_dropped_whole():
    line, far = speaking(Role.SERVER)
    far.write(b"a\xff\xfa\x18" + b"x\xff\xff" * 5000 + b"\xff\xf0b")

    assert line.read(1 << 16) == b"ab"


def test_a_door_filters_commands_and_sends_none():
    line, far = speaking(Role.DOOR)
    far.write(DO + LINEMODE + b"a\r\0")
    line.write(b"b\xff")

    assert (line.read(), far.read()) == (b"a\r", b"b ")


@pytest.mark.parametrize(("charset", "shown"), [("utf8", "╔═♥é\r\n"), ("ascii", "+=He\r\n")])
def test_cp437_is_transcoded_for_other_terminals(charset, shown):
    near, far = null_modem()

    Transcoder(near, charset).write(b"\xc9\xcd\x03\x82\r\n")

    assert far.read().decode() == shown


def test_utf8_input_may_be_cut_within_a_character():
    near, far = null_modem()
    line = Transcoder(near, "utf8")
    far.write("é".encode())

    assert line.read(1) + line.read(1) == b"\x82"


def test_a_refusal_of_our_request_is_not_answered_but_a_later_change_is():
    line, far = speaking(Role.CLIENT)  # RFC 1143: in WANTYES, a refusal leads silently to NO
    far.write(DONT + BINARY + WILL + BINARY)
    line.read()
    assert far.read() == b""

    far.write(WONT + BINARY + WONT + BINARY)
    line.read()
    assert far.read() == DONT + BINARY


@pytest.mark.parametrize(("role", "silence"), [(Role.DOOR, 0.2), (Role.SERVER, 2.1)])
@pytest.mark.parametrize("half", [b"\xff", WILL, b"\xff\xfa", b"\xff\xfa\x18a\xff"])
def test_half_a_command_is_dropped_after_a_silence(role, silence, half):
    line, far = speaking(role)
    far.write(half)
    line.read()
    line.now = lambda: silence
    line.read()

    far.write(b"250")

    assert line.read() == b"250"


def test_a_command_that_waited_while_the_program_was_busy_is_still_whole():
    line, far = speaking(Role.DOOR)
    far.write(b"\xff\xfa\x1f\0")
    line.read()
    far.write(b"P\0\x18\xff\xf0q")
    line.now = lambda: 5.0

    assert line.read() == b"q"

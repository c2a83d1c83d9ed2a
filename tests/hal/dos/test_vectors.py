"""The vectors that RPROBE recorded on DOSBox, carried out by the same RPROBE on this CPU."""

import hashlib
import shutil
import struct

import pytest

from hal import Machine, Quit, null_modem
from hal.conformance.probe import coding, link
from hal.conformance.vectors import installed_files, load
from hal.device import Device
from hal.dos.boot import Dos
from hal.host import Watcher
from tools.dosbox.probe import DOSBOX, RPROBE

COM2, PIECE = 0x2F8, link.LONGEST_PIECE
FILES = {
    path.stem: cases
    for path in installed_files()
    if (cases := [case for case in load(path) if DOSBOX in case.oracle])
}


def ask(far, letter, number, arguments=b""):
    """Yields until the reply has come. The machine runs in between."""
    far.write(link.frame(link._HEAD.pack(letter, number) + arguments))
    reply = b""
    while reply.count(b"~") < 2:
        yield
        reply += far.read()
    return link._content(reply.split(b"~")[1])[link._HEAD.size :]


def conversation(pc, far, case, results):
    program = b"".join(map(coding.encode, case.ops)) + coding.END
    size, seen = sum(map(coding.size_seen, case.ops)), b""
    while pc.now < 0.2:
        yield
    for at in range(0, len(program), PIECE):
        yield from ask(far, b"L", 1, struct.pack("<H", at) + program[at : at + PIECE])
    yield from ask(far, b"R", 2, struct.pack("<HH", len(program), link.crc(program)))
    for at in range(0, size, PIECE):
        piece = struct.pack("<HH", len(program) + at, min(PIECE, size - at))
        seen += yield from ask(far, b"F", 3, piece)
    for op in case.ops:
        results.append(coding.with_seen(op, seen[: coding.size_seen(op)]))
        seen = seen[coding.size_seen(op) :]
    raise Quit


def is_matched(case, folder):
    near, far = null_modem()
    pc, results = Machine(), []
    second = Machine(near, clock=pc.clock)  # its UART is RPROBE's, which leaves COM1 to the case
    com2 = Device()
    com2.readers = {COM2 + n: read for n, read in enumerate(second.uart.readers.values())}
    com2.writers = {port - 0x100: write for port, write in second.uart.writers.items()}
    pc.plug(com2)
    pc.bus.set_word(0x402, COM2)
    second.uart.irq_line = pc.pic.line(3)
    second.scheduler.idle = pc.scheduler.idle
    for device in (second.buffers, second.uart):
        pc.scheduler.attach(device)
    steps = conversation(pc, far, case, results)
    pc.scheduler.attach(Watcher(lambda: next(steps) if pc.now < 60 else pytest.fail(case.name)))
    with pytest.raises(Quit):
        Dos(pc, folder).run(folder / RPROBE.name, ["COM2", "115200"])
    digest = case.rgb_sha256 and hashlib.sha256(pc.frame().rgb().tobytes()).hexdigest()
    return (tuple(results), digest) == (case.ops, case.rgb_sha256)


@pytest.mark.parametrize("name", FILES)
def test_the_vectors_pass_as_8086_code(tmp_path, name):
    shutil.copy(RPROBE, tmp_path)

    assert [case.name for case in FILES[name] if not is_matched(case, tmp_path)] == []

"""`retro conformance --probe` with the packaged RPROBE.COM, in DOSBox and under `retro run`."""

import itertools
import json
import random
import re
import shutil
import socket
import struct
from contextlib import contextmanager
from pathlib import Path

import pytest

from hal.conformance.probe import link, remote
from hal.conformance.runner import first_mismatch
from hal.conformance.vectors import dump, installed_files, load
from hal.lines.sockets import SocketLine
from retro.cli import main
from retro.commands.conformance import probing
from tests.support.programs import RETRO, need, retro, running
from tools.dos.far_pc import Cable, far_pc
from tools.dosbox.launch import assemble, dosbox
from tools.dosbox.probe import DOSBOX, RPROBE, probed

INSTALLED = {case.name: case for path in installed_files() for case in load(path)}
BLANK = [["read", 0xB8000, "2007"]]
HANG = [["out", 0x21, 0xFF], ["int", 0x16, {"ah": 0}, {}]]  # with every IRQ masked, too
MESS = [
    ["int", 0x10, {"ax": 0x0D}, {}],
    ["int", 0x10, {"ax": 0x1120, "es": 0x5000}, {}],
    *(["out", *pair] for pair in [(0x61, 3), (0x3FB, 0x9B), (0x3F8, 7), (0x3FC, 0x1F)]),
    ["write", 0x417, "4f"],
]


@pytest.fixture(autouse=True)
def short_hangs(monkeypatch):
    monkeypatch.setattr(remote, "HANG_SECONDS", 3.0)


@pytest.fixture
def pc(tmp_path):
    """Starts DOSBox on these commands, with our cable on COM1."""
    need("dosbox")
    return lambda *commands: far_pc(tmp_path, *commands, cycles=10_000)


@pytest.fixture
def probe(tmp_path, capsys):
    """Runs cases, given as name=ops, over a socket. Returns the status, output and errors."""

    def run(cable, *words, **cases):
        lines = (json.dumps({"name": name, "ops": ops}) + "\n" for name, ops in cases.items())
        (tmp_path / "cases.jsonl").write_text("".join(lines))
        files = [tmp_path / "cases.jsonl"] if cases else []
        words = "conformance", "--verbose", "--probe", f"fd:{cable.fileno()}", *words, *files
        return main(list(map(str, words))), *capsys.readouterr()

    return run


@contextmanager
def relayed(far, relay):
    cable = Cable(far, relay)
    try:
        yield cable.program_end
    finally:
        cable.close()


def failures(report):
    return re.findall(r"^FAIL (.*)", report, re.M)


def test_dosbox_gives_again_all_that_was_recorded_from_it(tmp_path, probe, monkeypatch):
    need("dosbox")
    monkeypatch.setattr(remote, "HANG_SECONDS", 30.0)
    cases = [
        case for case in INSTALLED.values() if {DOSBOX} <= {*case.oracle} <= {DOSBOX, "qemu-vga"}
    ]
    (tmp_path / "all.jsonl").write_text("\n".join(map(dump, cases)))

    with probed(DOSBOX, tmp_path) as (_, cable):
        status, out, err = probe(cable, tmp_path / "all.jsonl")

    assert (status, failures(out), err) == (0, [], "")
    ran, skipped = map(int, re.search(r"(\d+) of \1 cases match, (\d+) skipped\n$", out).groups())
    assert ran > 300 and ran + skipped == len(cases)
    assert re.search(r"^UART +(\d+) of \1 ", out, re.M)


def test_a_run_reports_records_survives_a_hang_and_leaves_the_pc_as_found(tmp_path, probe):
    need("dosbox", "nasm")
    assemble(Path(__file__).with_name("snapshot.asm"), tmp_path / "SNAP.COM")
    commands = "SNAP > BEFORE", "RPROBE 57600 com2:", "SNAP > AFTER"
    cases = {"wrong": [["int", 0x10, {"ah": 15}, {"al": 4, "carry": 0}]], "hang": MESS + HANG}
    cases |= {"sync": [["out", 0x3C2, 0]], "next": BLANK, "mess": MESS}

    with probed(DOSBOX, tmp_path, commands=commands) as (child, cable):
        words = "--record", tmp_path / "mine.jsonl", "--oracle", "my card"
        status, out, err = probe(cable, *words, **cases)
        child.wait(30)

    assert (status, err.count("\n")) == (1, 1)
    assert failures(out) == [
        "wrong: op 0, int: INT 10h AX=0F00h AL gave 0003h, expected 0004h",
        "hang: op 8, int: hung, and was stopped",
    ]
    assert re.match(r"Skipped 1: .*harm a monitor\n  skip  sync +op 0, out 3C2h\n", out)
    assert out.endswith("\n2 of 4 cases match, 1 skipped\n")
    kept = load(tmp_path / "mine.jsonl")
    assert [(case.name, *case.oracle) for case in kept] == [
        (name, "my card") for name in ("wrong", "next", "mess")
    ]
    assert kept[0].ops[0][3]["al"] == (3, 0xFF) and not first_mismatch(kept[0])
    before, after = ((tmp_path / name).read_bytes() for name in ("BEFORE", "AFTER"))
    assert len(before) > 1024 and after == before


def test_a_line_that_damages_and_loses_bytes_changes_no_result(pc, probe):
    faults, places = [b"", b"~", b"}", b"\xff"] * 2, itertools.count(1)

    def noise(data):
        return b"".join(
            faults.pop() if next(places) % 700 == 0 and faults else bytes([byte]) for byte in data
        )

    data = random.Random(1).randbytes(3000).hex()
    with pc("RPROBE 115200") as far, relayed(far, noise) as cable:
        status, out, _ = probe(cable, echo=[["write", 0x50000, data], ["read", 0x50000, data]])

    assert not faults
    assert (status, out.splitlines()[-1]) == (0, "1 of 1 cases match, 0 skipped")


def test_a_damaged_stream_writes_nothing_outside_the_buffer(pc):
    chance = random.Random(2)
    stream = [chance.randbytes(2000), b"~" + b"A" * 3000, link.frame(b"L" * 400)]
    stream += [link.frame(b"L\1\0" + struct.pack("<H", 0xFFF0) + b"\xcc" * 256)]
    stream += [link.frame(b"R\1\0" + chance.randbytes(4))]
    stream += [
        link.frame(bytes([kind]) + b"\1\0\1\0\1"[:size]) for kind in b"LFRX" for size in range(6)
    ]

    with pc("RPROBE 115200") as far:
        probed_pc = remote.Remote(SocketLine(far, None), 30)
        code = struct.unpack("<HH", probed_pc.run([("read", 0x0C * 4, bytes(4))])[0][2])[1] << 4
        beyond = probed_pc.free_memory.start
        around = [(code, 0x100 + RPROBE.stat().st_size), (beyond, 512), (0, 0x400)]
        looks = [("read", address, bytes(size)) for address, size in around]
        before = probed_pc.run(looks)
        far.sendall(b"".join(stream))

        assert probed_pc.run(looks) == before


def test_a_pc_that_falls_silent_may_be_restarted(pc, probe, monkeypatch):
    monkeypatch.setattr(link, "PATIENCE", 2.0)
    is_dead = False

    def dies_until_greeted(data):
        nonlocal is_dead
        is_dead = b"fatal" in data or (is_dead and not data.startswith(b"~H"))
        return b"" if is_dead else data

    with pc("RPROBE 115200") as far, relayed(far, dies_until_greeted) as cable:
        status, out, err = probe(cable, fatal=[["write", 0xB8000, b"fatal".hex()]], next=BLANK)

    assert (status, failures(out)) == (1, ["fatal: the PC stopped answering"])
    assert out.endswith("1 of 2 cases match, 0 skipped\n") and "restart it" in err


def test_a_line_that_closes_keeps_the_report_and_the_recording_so_far(pc, probe, tmp_path):
    def closes(data):
        if b"fatal" in data:
            cable.shutdown(socket.SHUT_RD)
        return data

    cases = {"first": BLANK, "fatal": [["write", 0xB8000, b"fatal".hex()]], "last": BLANK}
    with pc("RPROBE 115200") as far, relayed(far, closes) as cable:
        status, out, err = probe(cable, "--record", tmp_path / "mine.jsonl", **cases)

    assert out.endswith("1 of 2 cases match, 0 skipped, 1 not reached\n")
    assert status == 1 and "the line has closed" in err
    assert [case.name for case in load(tmp_path / "mine.jsonl")] == ["first"]


def test_it_runs_in_200_kb_and_keeps_cases_out_of_memory_that_is_not_free(pc, probe):
    with pc("LOADFIX -430", "RPROBE") as far:
        status, out, _ = probe(far, buffer=[["write", 0x50000, "00"]], uart=MESS[3:], blank=BLANK)

    assert re.search(r"50000h.*\n  skip  buffer.*\n.*own port.*\n  skip  uart", out)
    assert (status, out.splitlines()[-1]) == (0, "1 of 1 cases match, 2 skipped")


@pytest.mark.parametrize(
    ("machine", "lines"),
    [
        (
            "ega",
            {"COM5": "give COM1 to COM4", "9601": "usual speed", "COM2": "no such serial port"},
        ),
        ("cga", {"": "needs a VGA, or an EGA"}),
    ],
)
def test_rprobe_refuses_in_one_line(tmp_path, machine, lines):
    need("dosbox")
    shutil.copy(RPROBE, tmp_path)
    commands = [f"RPROBE {words} > SAID{words}" for words in lines]

    with dosbox(tmp_path, *commands, overrides=f"[dosbox]\nmachine={machine}\n") as child:
        child.wait(30)

    for words, expected in lines.items():
        (said,) = (tmp_path / f"SAID{words}").read_text().splitlines()
        assert said.startswith("RPROBE: ") and expected in said


def test_it_runs_on_our_own_dos_too(tmp_path, probe):
    pytest.importorskip("unicorn")
    names = "planar-random/random-traffic-0", "mouse/ranges-clamp-0", "keyboard/int-9-caps-lock"
    cases = {name: json.loads(dump(INSTALLED[name]))["ops"] for name in names}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        line = f"socket://127.0.0.1:{listener.getsockname()[1]}"
        with (
            running(*RETRO, "run", "--data", tmp_path, "--com", line, RPROBE, "115200") as child,
            listener.accept()[0] as cable,
        ):
            _, out, _ = probe(cable, hang=[["int", 0x15, {"ah": 0x86, "cx": 0xFFFF}, {}]], **cases)
            assert child.wait(30) == 0

    assert failures(out) == ["hang: op 0, int: hung, and was stopped"]
    assert out.endswith("3 of 4 cases match, 0 skipped\n")


def test_esc_ends_rprobe(tmp_path):
    pytest.importorskip("unicorn")

    done = retro("run", "--data", tmp_path, RPROBE, input="x\x1b")

    assert (done.returncode, done.stderr) == (0, "") and "Esc ends it" in done.stdout


@pytest.mark.parametrize(
    ("answer", "words"),
    [(b"", "RPROBE does not answer"), (link.frame(b"h\1\0\2\0"), "another version")],
)
def test_without_our_rprobe_there_is_one_line(probe, tmp_path, monkeypatch, answer, words):
    monkeypatch.setattr(probing, "START_SECONDS", 0)
    near, far = socket.socketpair()
    with near, far:
        far.sendall(answer)
        status, out, err = probe(near, "--record", tmp_path / "mine.jsonl", blank=BLANK)

    assert (status, out, err.count("\n")) == (1, "", 1) and words in err
    assert not (tmp_path / "mine.jsonl").exists()


def test_a_recording_never_replaces_a_file(tmp_path, capsys):
    (path := tmp_path / "mine.jsonl").write_text("precious")

    assert main(["conformance", "--probe", str(tmp_path / "port"), "--record", str(path)]) == 1
    assert "name a new file" in capsys.readouterr().err and path.read_text() == "precious"


@pytest.mark.parametrize(
    "words",
    [
        "--record a",
        "--probe stdio",
        "--probe a --line b --peer c",
        "--probe a --oracle b",
        "--probe a --framing 7E1",
        "--probe a --flow xonxoff",
    ],
)
def test_options_that_do_not_go_together_are_refused(words):
    assert main(["conformance", *words.split()]) == 2

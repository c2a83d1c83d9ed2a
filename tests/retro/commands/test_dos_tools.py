"""`retro dos-tools`: the files that it writes, and sending them to a PC that has only a port."""

import pytest

from hal import Machine
from retro.commands.dos_tools.bootstrap import DosPrompt
from retro.failure import Failure
from tests.support.programs import need, retro
from tools.cable import End
from tools.dos.build import PACKAGED, build
from tools.dosbox.launch import dosbox

BOOTSTRAP = (PACKAGED / "bootstrap.txt").read_bytes()


def test_the_packaged_files_are_what_their_source_gives(tmp_path):
    need("nasm")
    built = {path.name: path.read_bytes() for path in build(tmp_path)}
    packaged = {path.name: path.read_bytes() for path in PACKAGED.iterdir()}
    del packaged["README.TXT"]

    assert built == packaged, "run: python -m tools.dos.build"


def test_it_writes_the_programs_and_a_readme_that_dos_can_show(tmp_path):
    folder = tmp_path / "new" / "disk"
    for _ in range(2):
        assert retro("dos-tools", folder).returncode == 0

    programs = {path.name: path.read_bytes() for path in PACKAGED.glob("*.COM")}
    written = {path.name: path.read_bytes() for path in folder.iterdir()}
    lines = written.pop("README.TXT").split(b"\r\n")
    assert written == programs
    assert all(len(line) < 80 and line.isascii() and b"\n" not in line for line in lines)
    assert b"RTERM [COMn] [baud]" in b"".join(lines)


@pytest.mark.parametrize("name", ["README.TXT", "README.TXT/disk", "."])
def test_what_is_in_the_way_gets_one_line_and_is_kept(tmp_path, name):
    (tmp_path / "README.TXT").write_text("My own notes")
    done = retro("dos-tools", tmp_path / name)

    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["My own notes"]


@pytest.mark.parametrize("arguments", [(), ("disk", "--send", "COM1")])
def test_it_needs_either_a_folder_or_a_line(arguments):
    done = retro("dos-tools", *arguments)

    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


class Prompt(End):
    """Stands in for COMMAND.COM under CTTY, which DOSBox lacks. It notes what is typed."""

    def __init__(self, verdict=b"+"):
        super().__init__(None, bytes)
        self.commands, self.parcel, self._typed, self._verdict = [], None, b"", verdict

    def write(self, data):
        for character in (bytes([byte]) for byte in data):
            is_loading = self.commands[-1:] == [b"_RT"] and self.parcel is None
            self._typed += character
            if not is_loading:
                self.arrived += character
            if character == b"\r" and is_loading:
                self.parcel, self._typed = self._typed, b""
                self.arrived += self._verdict + b"\r\nA>"
            elif character == b"\r":
                self.commands.append(self._typed[:-1])
                self.arrived += b"\n!" if self._typed == b"_RT\r" else b"\n\r\nA>"
                self._typed = b""
        return len(data)


def test_what_is_typed_makes_a_program_that_saves_a_whole_file_and_no_damaged_one(tmp_path):
    need("dosbox")
    prompt, content = Prompt(), bytes(range(256)) * 5
    assert list(DosPrompt(Machine(prompt)).install(BOOTSTRAP, {"FILE.COM": content}))
    _, echo, *rest = prompt.commands
    assert len(echo) <= 127  # the most that DOS takes
    assert rest == [b"_RT", b"DEL _RT.COM", b"CTTY CON"]

    parcel = prompt.parcel
    (tmp_path / "WHOLE").write_bytes(parcel)
    (tmp_path / "SHORT").write_bytes(parcel[:900] + parcel[901:])
    (tmp_path / "WRONG").write_bytes(parcel[:900] + b"Z" + parcel[901:])
    (tmp_path / "MAKE.BAT").write_bytes(echo + b"\r\n")
    refused = "_RT <SHORT >SAID", "_RT <WRONG >>SAID", "COPY FILE.COM EARLY"
    with dosbox(tmp_path, "CALL MAKE", *refused, "_RT <WHOLE >>SAID") as emulator:
        emulator.wait(60)

    assert (tmp_path / "SAID").read_bytes() == b"!-!-!+"
    assert not (tmp_path / "EARLY").exists()
    assert (tmp_path / "FILE.COM").read_bytes() == content


def test_after_a_damaged_file_the_pc_gets_its_keyboard_back():
    prompt = Prompt(verdict=b"-")
    with pytest.raises(Failure, match="lower --baud"):
        list(DosPrompt(Machine(prompt)).install(BOOTSTRAP, {"FILE.COM": b"x"}))

    assert prompt.commands[-1] == b"CTTY CON"


def test_a_silent_pc_is_told_what_to_type():
    line = End(2400, bytes)
    line.peer = End(2400, bytes)
    with pytest.raises(Failure, match="MODE COM1:2400,N,8,1 and CTTY COM1"):
        list(DosPrompt(Machine(line)).install(BOOTSTRAP, {}))
